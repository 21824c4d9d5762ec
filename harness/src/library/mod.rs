//! The API for people with a renderer of their own.
