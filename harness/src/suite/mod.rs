//! Plans cases, and overlaps rendering with comparing and writing.
