//! Reads and writes what users keep: scenario files and links.
