//! Turns cases into frames.
