//! When each slot next needs attention.

use std::hint::select_unpredictable;

use crate::Ps;

/// Later than any timer, with room to add 1.
const UNSET: Ps = Ps::MAX - 1;

/// At most one timer for each lane. Equal times come out by lane: the lower SM, then the lower slot.
///
/// It is a tournament tree. Unlike a binary heap's, the path of an update is known beforehand, so
/// its loads overlap and it has no branch to mispredict.
#[derive(Clone, Debug)]
pub(super) struct Timers {
    /// Node n holds the earlier of nodes 2n and 2n + 1. The second half are the lanes.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    due_ps: Ps,
    lane: u32,
}

impl Timers {
    pub fn new(lanes: usize) -> Self {
        let unset = Node {
            due_ps: UNSET,
            lane: 0,
        };
        Self {
            nodes: vec![unset; 2 * lanes.next_power_of_two()],
        }
    }

    #[inline]
    pub fn set(&mut self, lane: usize, mut due_ps: Ps) {
        let nodes = &mut self.nodes[..];
        let mut at = nodes.len() / 2 + lane;
        let mut lane = lane as u32;
        while at > 1 {
            nodes[at] = Node { due_ps, lane };
            let rival = nodes[at ^ 1];
            // The left one wins a tie.
            let loses = rival.due_ps < due_ps + (at & 1) as Ps;
            due_ps = select_unpredictable(loses, rival.due_ps, due_ps);
            lane = select_unpredictable(loses, rival.lane, lane);
            at /= 2;
        }
        nodes[1] = Node { due_ps, lane };
    }

    /// The earliest time and its lane.
    #[inline]
    pub fn next(&self) -> Option<(Ps, usize)> {
        let Node { due_ps, lane } = self.nodes[1];
        (due_ps < UNSET).then_some((due_ps, lane as usize))
    }

    /// `Ps::MAX` if there is none.
    #[inline]
    pub fn next_ps(&self) -> Ps {
        self.next().map_or(Ps::MAX, |(due_ps, _)| due_ps)
    }

    #[inline]
    pub fn pop_due(&mut self, now_ps: Ps) -> Option<usize> {
        let (_, lane) = self.next().filter(|&(due_ps, _)| due_ps <= now_ps)?;
        self.set(lane, UNSET);
        Some(lane)
    }
}
