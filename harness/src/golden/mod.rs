//! The store of goldens: read, update, accept, prune.
