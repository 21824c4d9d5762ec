use anyhow::Result;

use super::Common;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, _common: &Common) -> Result<u8> {
        todo!()
    }
}
