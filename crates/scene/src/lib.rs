//! Turns a trace, a time and a viewport into shapes and text.
