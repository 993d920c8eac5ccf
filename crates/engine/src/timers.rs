//! When each slot next needs attention.

use std::hint::select_unpredictable;

use blockwave_base::Ps;

/// Later than any timer, with room to add 1.
const UNSET: Ps = Ps::MAX - 1;

/// At most one timer for each seat. Equal times come out by seat: the lower SM, then the lower slot.
///
/// It is a tournament tree. Unlike a binary heap's, the path of an update is known beforehand, so
/// its loads overlap and it has no branch to mispredict.
#[derive(Clone, Debug)]
pub(crate) struct Timers {
    /// Node n holds the earlier of nodes 2n and 2n + 1. The second half are the seats.
    nodes: Vec<Node>,
    /// Without it, only the root and the seats are kept.
    is_tree: bool,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    due_ps: Ps,
    seat: u32,
}

impl Timers {
    pub fn new(seats: usize, is_tree: bool) -> Self {
        let unset = Node {
            due_ps: UNSET,
            seat: 0,
        };
        Self {
            nodes: vec![unset; 2 * seats.next_power_of_two()],
            is_tree,
        }
    }

    #[inline]
    pub fn set(&mut self, seat: usize, mut due_ps: Ps) {
        if !self.is_tree {
            return self.set_and_scan(seat, due_ps);
        }
        let nodes = &mut self.nodes[..];
        let mut at = nodes.len() / 2 + seat;
        let mut seat = seat as u32;
        while at > 1 {
            nodes[at] = Node { due_ps, seat };
            let rival = nodes[at ^ 1];
            // The left one wins a tie.
            let loses = rival.due_ps < due_ps + (at & 1) as Ps;
            due_ps = select_unpredictable(loses, rival.due_ps, due_ps);
            seat = select_unpredictable(loses, rival.seat, seat);
            at /= 2;
        }
        nodes[1] = Node { due_ps, seat };
    }

    /// For a seat that has no timer. It stops at the first round that the seat loses, which for a
    /// block that has just started is nearly always an early one.
    #[inline]
    pub fn start(&mut self, seat: usize, due_ps: Ps) {
        if !self.is_tree {
            return self.set_and_scan(seat, due_ps);
        }
        let mut at = self.nodes.len() / 2 + seat;
        debug_assert_eq!(self.nodes[at].due_ps, UNSET);
        let seat = seat as u32;
        self.nodes[at] = Node { due_ps, seat };
        while at > 1 && self.nodes[at ^ 1].due_ps >= due_ps + (at & 1) as Ps {
            at /= 2;
            self.nodes[at] = Node { due_ps, seat };
        }
    }

    /// The earliest time and its seat.
    #[inline]
    pub fn next(&self) -> Option<(Ps, usize)> {
        let Node { due_ps, seat } = self.nodes[1];
        (due_ps < UNSET).then_some((due_ps, seat as usize))
    }

    /// `Ps::MAX` if there is none.
    #[inline]
    pub fn next_ps(&self) -> Ps {
        self.next().map_or(Ps::MAX, |(due_ps, _)| due_ps)
    }

    #[inline]
    pub fn pop_due(&mut self, now_ps: Ps) -> Option<usize> {
        let (_, seat) = self.next().filter(|&(due_ps, _)| due_ps <= now_ps)?;
        self.set(seat, UNSET);
        Some(seat)
    }

    #[cold]
    fn set_and_scan(&mut self, seat: usize, due_ps: Ps) {
        let first = self.nodes.len() / 2;
        self.nodes[first + seat] = Node {
            due_ps,
            seat: seat as u32,
        };
        let earlier = |best: Node, next: &Node| {
            if next.due_ps < best.due_ps {
                *next
            } else {
                best
            }
        };
        self.nodes[1] = self.nodes[first..].iter().fold(self.nodes[first], earlier);
    }
}
