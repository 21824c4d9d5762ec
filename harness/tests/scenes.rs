framecheck::scenes!();
