//! The virtual files, and the streams that are open on them.

use crate::{File, limits};

/// The first stream and the first file are standard input. The next two streams have no file.
const STANDARD_STREAMS: usize = 3;

pub struct Files {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    stored: Vec<Stored>,
    stored_bytes: usize,
    /// A `FILE *` is a position in this list + 1.
    streams: Vec<Option<Stream>>,
}

struct Stored {
    /// Without a name once it has been removed.
    file: File,
    is_written: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Stream {
    file: usize,
    pub position: usize,
    pub has_met_end: bool,
    can_read: bool,
    can_write: bool,
    appends: bool,
}

/// The files would be larger than a program may make them.
pub struct Full;

impl Files {
    pub fn new(stdin: Vec<u8>, files: Vec<File>) -> Self {
        let input = File {
            name: String::new(),
            bytes: stdin,
        };
        let stored = std::iter::once(input).chain(files).map(|file| Stored {
            file,
            is_written: false,
        });
        let mut streams = vec![Some(Stream::default()); STANDARD_STREAMS];
        streams[0] = Some(Stream {
            can_read: true,
            ..Stream::default()
        });
        Self {
            stdout: Vec::new(),
            stderr: Vec::new(),
            stored: stored.collect(),
            stored_bytes: 0,
            streams,
        }
    }

    pub fn written(&self) -> Vec<File> {
        let written = self.stored.iter().filter(|stored| stored.is_written);
        written.map(|stored| stored.file.clone()).collect()
    }

    pub fn has_input(&self) -> bool {
        !self.stored[0].file.bytes.is_empty()
    }

    /// There are no folders, so a name that matches no file exactly is tried without its path.
    fn find(&self, name: &str, is_exact: bool) -> Option<usize> {
        let position = |key: fn(&str) -> &str| {
            let mut names = self.stored.iter().map(|stored| key(&stored.file.name));
            names.position(|other| !other.is_empty() && other == key(name))
        };
        position(|name| name.trim_start_matches("./")).or_else(|| match is_exact {
            true => None,
            false => position(|name| name.rsplit(['/', '\\']).next().unwrap_or(name)),
        })
    }

    /// With `fopen`'s modes.
    pub fn open(&mut self, name: &str, mode: &str) -> Option<u64> {
        let (kind, does_both) = (mode.chars().next()?, mode.contains('+'));
        let free = self
            .streams
            .iter()
            .skip(STANDARD_STREAMS)
            .position(Option::is_none);
        let slot = free.map_or(self.streams.len(), |free| free + STANDARD_STREAMS);
        if slot >= limits::FILES || name.is_empty() {
            return None;
        }
        let file = match (kind, self.find(name, kind != 'r')) {
            ('r' | 'w' | 'a', Some(file)) => file,
            ('w' | 'a', None) if self.stored.len() <= limits::FILES => {
                let (name, bytes, is_written) = (name.to_owned(), Vec::new(), true);
                let file = File { name, bytes };
                self.stored.push(Stored { file, is_written });
                self.stored.len() - 1
            }
            _ => return None,
        };
        if kind == 'w' {
            self.empty(file);
        }
        self.streams.resize(self.streams.len().max(slot + 1), None);
        self.streams[slot] = Some(Stream {
            file,
            can_read: kind == 'r' || does_both,
            can_write: kind != 'r' || does_both,
            appends: kind == 'a',
            ..Stream::default()
        });
        Some(slot as u64 + 1)
    }

    fn empty(&mut self, file: usize) {
        let bytes = std::mem::take(&mut self.stored[file].file.bytes);
        self.stored_bytes = self.stored_bytes.saturating_sub(bytes.len());
        self.stored[file].is_written = true;
    }

    pub fn remove(&mut self, name: &str) -> bool {
        let Some(file) = self.find(name, true) else {
            return false;
        };
        self.stored[file].file.name.clear();
        self.stored[file].is_written = false;
        true
    }

    fn slot(&mut self, handle: u64) -> Option<&mut Option<Stream>> {
        (self.streams).get_mut(usize::try_from(handle.checked_sub(1)?).ok()?)
    }

    pub fn stream(&mut self, handle: u64) -> Option<&mut Stream> {
        self.slot(handle)?.as_mut()
    }

    pub fn close(&mut self, handle: u64) {
        self.slot(handle).map(Option::take);
    }

    /// All that the stream can read, from the file's start.
    pub fn contents(&self, stream: &Stream) -> &[u8] {
        match stream.can_read {
            true => &self.stored[stream.file].file.bytes,
            false => &[],
        }
    }

    pub fn unread(&self, stream: &Stream) -> &[u8] {
        (self.contents(stream).get(stream.position..)).unwrap_or_default()
    }

    pub fn length(&self, stream: &Stream) -> usize {
        self.stored[stream.file].file.bytes.len()
    }

    /// Says whether the stream is one that writes.
    pub fn write(&mut self, handle: u64, bytes: &[u8]) -> Result<bool, Full> {
        let Some(&mut stream) = self.stream(handle).filter(|stream| stream.can_write) else {
            return Ok(false);
        };
        let stored = &mut self.stored[stream.file];
        let length = stored.file.bytes.len();
        let start = if stream.appends {
            length
        } else {
            stream.position
        };
        let end = start.saturating_add(bytes.len());
        self.stored_bytes = self.stored_bytes.saturating_add(end.saturating_sub(length));
        if self.stored_bytes > limits::FILE_BYTES {
            return Err(Full);
        }
        stored.file.bytes.resize(length.max(end), 0);
        stored.file.bytes[start..end].copy_from_slice(bytes);
        stored.is_written |= !stored.file.name.is_empty();
        if let Some(stream) = self.stream(handle) {
            stream.position = end;
        }
        Ok(true)
    }
}
