//! The recordings that ship with the page, and what to look for in each.

use blockwave_formats::FormatError;
use blockwave_formats::recording::{Archive, Recording};

const PACKED: &[u8] = include_bytes!("../../assets/recordings/showcase.bwrec");

pub struct Exhibit {
    /// Its name in the packed file, and its `recording` key in a link.
    pub id: &'static str,
    pub title: &'static str,
    pub caption: &'static str,
}

pub fn first() -> &'static Exhibit {
    &ONE_KERNEL[0]
}

pub fn find(id: &str) -> Option<&'static Exhibit> {
    GROUPS
        .iter()
        .flat_map(|group| group.1)
        .find(|it| it.id == id)
}

pub fn unpack(id: &str) -> Result<Recording, FormatError> {
    Archive::open(PACKED)?.get(id)
}

pub const GROUPS: [(&str, &[Exhibit]); 5] = [
    ("One kernel", ONE_KERNEL),
    ("Where we are wrong", MISSES),
    ("Streams", STREAMS),
    ("Processes", PROCESSES),
    ("Partitions and clusters", DIVIDED),
];

const ONE_KERNEL: &[Exhibit] = &[
    Exhibit {
        id: "tail-265x1024",
        title: "One block too many",
        caption: "The SMs (streaming multiprocessors) of this GPU hold 264 blocks of 1,024 \
                 threads at a time. The 265th runs alone, and doubles the \
                  time.",
    },
    Exhibit {
        id: "tail-528x1024",
        title: "Two whole waves",
        caption: "528 blocks fill the GPU twice over, so they take no longer than 265 do.",
    },
    Exhibit {
        id: "first-wave-40x256",
        title: "Where 40 blocks go",
        caption: "Block 0 does not go to SM 0. This card starts with SMs 124 to 131, then takes \
                  one SM of each pair. Another GPU may choose any other order.",
    },
    Exhibit {
        id: "first-wave-400x256",
        title: "Spread out, not packed",
        caption: "Eight of these blocks fit on an SM, but each goes where there is most room, so \
                  every SM gets three or four.",
    },
    Exhibit {
        id: "limit-registers",
        title: "Limited by registers",
        caption: "At 72 registers a thread, three blocks fit on an SM in place of eight, so \
                  1,500 blocks take four waves.",
    },
    Exhibit {
        id: "limit-shared",
        title: "Limited by shared memory",
        caption: "At 48 KiB a block, four fit on an SM in place of sixteen, so 1,500 blocks take \
                  three waves.",
    },
    Exhibit {
        id: "ten-per-sm-even",
        title: "No equal shares",
        caption: "1,320 equal blocks run on 132 SMs, but not every SM gets ten. A few \
                 nanoseconds decide which SMs are refilled. Blocks by SM shows that both runs are uneven, though not on \
                  the same SMs.",
    },
    Exhibit {
        id: "ten-per-sm-uneven",
        title: "Uneven blocks",
        caption: "Blocks take 50 to 150 µs, and each slot is refilled as soon as its own block \
                  ends. The waves blur into each other.",
    },
    Exhibit {
        id: "slow-every-30",
        title: "Every 30th block is slow",
        caption: "The slow blocks hold only their own slots. The quick ones flow round them.",
    },
    Exhibit {
        id: "one-slow-block-per-wave",
        title: "One slow block in each wave",
        caption: "A wave does not wait for the one before it. The four slow blocks overlap, so \
                 the run takes little longer than one of them.",
    },
    Exhibit {
        id: "short-blocks-32",
        title: "Very short blocks",
        caption: "These blocks last 2 µs. After its opening burst the GPU hands out one block \
                  every 0.6 ns, which is too slow to keep every slot full.",
    },
    Exhibit {
        id: "random-single-2",
        title: "Slots that stay empty",
        caption: "Two of these blocks fit on an SM, yet a slot often stands empty. An SM deals \
                  warps to its four partitions in strict rotation, and the registers that came \
                  free may be in the wrong ones.",
    },
];

const MISSES: &[Exhibit] = &[
    Exhibit {
        id: "last-wave-miss",
        title: "A lucky empty SM",
        caption: "B needs an SM that A has left altogether. On the real GPU, A's last blocks \
                  fell so unevenly that some were free a whole block's time sooner. We don't \
                  model the nanoseconds that decide this.",
    },
    Exhibit {
        id: "mps-miss",
        title: "Three MPS clients",
        caption: "Under MPS (Multi-Process Service), each program is a client. Two capped \
                 clients start together as an uncapped one ends, and both finish \
                  sooner than we predict. Our rule for which SMs each one claims is incomplete \
                  here.",
    },
    Exhibit {
        id: "mandelbrot",
        title: "A real kernel",
        caption: "This Mandelbrot kernel recorded itself, and we replay each block with the time \
                  that it took. On the real GPU, slots passed from block to block in \
                  several microseconds, where we allow a quarter of a microsecond. Probably a busy SM is \
                  slow to run a new block's first instruction.",
    },
];

const STREAMS: &[Exhibit] = &[
    Exhibit {
        id: "same-stream",
        title: "One stream, in order",
        caption: "There is room for both kernels, but B starts only 2 µs after A has ended.",
    },
    Exhibit {
        id: "two-streams-fit",
        title: "Two streams overlap",
        caption: "In a stream of its own, B starts when it is launched, beside A.",
    },
    Exhibit {
        id: "default-stream",
        title: "The default stream",
        caption: "B is in the default stream. It waits for A and holds back C, although all \
                  three would fit.",
    },
    Exhibit {
        id: "two-streams-leftover",
        title: "Only the leftovers",
        caption: "A fills the GPU, so B starts only once A has placed its last block.",
    },
    Exhibit {
        id: "small-kernel-behind-big",
        title: "Stuck behind the head",
        caption: "Only the kernel at the head of the queue places blocks. B's blocks are small, but \
                 they wait until A has none left to place.",
    },
    Exhibit {
        id: "stream-priority",
        title: "Priority evicts nothing",
        caption: "B has the higher priority. It still waits for A's resident blocks to end, and \
                  then goes ahead of the rest.",
    },
    Exhibit {
        id: "most-room",
        title: "Most room first",
        caption: "Each block goes to the SM that could take the most further ones, so B \
                  avoids the SMs that A is on.",
    },
    Exhibit {
        id: "mixed-shared-config",
        title: "A different carve-out",
        caption: "Every SM has room for B, but is set to too little shared memory, and changes \
                  that only when it is empty.",
    },
    Exhibit {
        id: "random-streams-4",
        title: "A random mix",
        caption: "Four kernels have random shapes, registers and shared memory. They run in \
                 three streams, with two priorities.",
    },
];

const PROCESSES: &[Exhibit] = &[
    Exhibit {
        id: "sliced-2-small",
        title: "Two programs take turns",
        caption: "Each program needs only 40 SMs. Without MPS (Multi-Process Service) they \
                 still take turns, and together they take over twice as long as one.",
    },
    Exhibit {
        id: "sliced-3-long",
        title: "Three take turns",
        caption: "The real GPU gave the third program its first turn one round later than we do. \
                  That order changes from one run to the next.",
    },
    Exhibit {
        id: "mps-small-100-100",
        title: "The same two under MPS",
        caption: "MPS (Multi-Process Service) lets two programs of 40 blocks each run side by \
                 side, so they take hardly longer than one.",
    },
    Exhibit {
        id: "mps-alone-25",
        title: "A 25% cap, alone",
        caption: "MPS (Multi-Process Service) gives the program 32 SMs, and the other 100 stay idle.",
    },
    Exhibit {
        id: "mps-50-50",
        title: "50% each is not half each",
        caption: "The second client gets 60 SMs, not 66. It may use only five of the GPU's eight \
                  groups of SMs, and the first client had already taken most of some groups.",
    },
    Exhibit {
        id: "mps-25x4",
        title: "Four clients at 25%",
        caption: "The first three get 32 SMs each. The fourth gets 20, since the 36 that are \
                  left lie scattered over too many groups.",
    },
];

const DIVIDED: &[Exhibit] = &[
    Exhibit {
        id: "green-20-and-rest",
        title: "A green context",
        caption: "A runs in a green context that asked for 20 SMs, and the GPU reserved 24 for it. \
                  B has the other 108. When B has ended, A still can't use them.",
    },
    Exhibit {
        id: "clusters-of-16",
        title: "Clusters of 16 blocks",
        caption: "This GPU has room for all 256 blocks. But each cluster needs 16 SMs in one group, \
                  so only 14 of the 16 clusters start at once.",
    },
];
