fn main() -> std::process::ExitCode {
    framecheck::cli::main()
}
