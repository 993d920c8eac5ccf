//! The schedulers before Fermi: blocks are dealt in batches, and the next batch waits until the
//! whole GPU has drained. In the refuted `batch-per-tpc`, each TPC has its own fixed share of the
//! blocks and drains on its own.

use std::collections::BTreeSet;

use blockwave_base::Ps;
use blockwave_gpu::Scheduler;
use blockwave_trace::{Cause, Drain, Drains, Rule};

use crate::chip::{Chip, Choice};
use crate::plan::Plan;
use crate::queue::Queue;
use crate::tie_order::tpcs_in_turn;

#[derive(Clone, Debug)]
pub(crate) struct Batch {
    domains: Vec<Domain>,
    sms_per_domain: usize,
    /// For each process, the domains that it may use. Block b belongs to the (b mod n)th.
    domains_by_process: Vec<Vec<usize>>,
    heads: Vec<usize>,
    /// The domains that may take blocks at this instant and haven't been dealt to yet.
    to_deal: BTreeSet<usize>,
}

/// The SMs that drain together.
#[derive(Clone, Debug)]
struct Domain {
    deal_order: Vec<usize>,
    resident: u32,
    drained: Option<Drain>,
    dealt_ps: Option<Ps>,
    drains: Drains,
}

impl Batch {
    pub fn new(plan: &Plan) -> Self {
        let gpu = &plan.gpu;
        let size = match plan.scheduler {
            Scheduler::BatchPerTpc => gpu.sms_per_tpc,
            _ => gpu.sm_count,
        };
        let mut domains: Vec<Domain> = (0..gpu.sm_count.div_ceil(size))
            .map(|domain| Domain {
                deal_order: Vec::new(),
                resident: 0,
                drained: None,
                dealt_ps: None,
                drains: Drains {
                    sms: domain * size..gpu.sm_count.min((domain + 1) * size),
                    list: Vec::new(),
                },
            })
            .collect();
        for sm in tpcs_in_turn(gpu) {
            domains[(sm / size) as usize].deal_order.push(sm as usize);
        }
        let domains_by_process = plan.processes.iter().map(|process| {
            let may_use =
                |&domain: &usize| domains[domain].deal_order.iter().any(|&sm| process.sms[sm]);
            (0..domains.len()).filter(may_use).collect()
        });
        Self {
            domains_by_process: domains_by_process.collect(),
            domains,
            sms_per_domain: size as usize,
            heads: Vec::new(),
            to_deal: BTreeSet::new(),
        }
    }

    pub fn set_heads(
        &mut self,
        plan: &Plan,
        chip: &mut Chip,
        queue: &mut Queue,
        heads: &[usize],
        now_ps: Ps,
    ) {
        for &head in heads {
            let strands = self.domains_by_process[queue.launches[head].process].len();
            chip.prepare(plan, queue, head, strands as u64);
            queue.launches[head].waits.hold(now_ps, Cause::Batch);
        }
        self.heads = heads.to_vec();
        self.to_deal.extend(0..self.domains.len());
    }

    pub fn block_left(&mut self, sm: usize, end_ps: Ps, now_ps: Ps) {
        let index = sm / self.sms_per_domain;
        let domain = &mut self.domains[index];
        domain.resident -= 1;
        if domain.resident == 0 {
            domain.drained = Some(Drain {
                last_end_ps: end_ps,
                free_ps: now_ps,
            });
            self.to_deal.insert(index);
        }
    }

    /// Deals one kernel's blocks to one drained domain, if any can be, and gives the last one's seat.
    pub fn place_next(
        &mut self,
        plan: &Plan,
        chip: &mut Chip,
        queue: &mut Queue,
        now_ps: Ps,
    ) -> Option<usize> {
        while let Some(&index) = self.to_deal.first() {
            let domain = &mut self.domains[index];
            if domain.resident == 0 || domain.dealt_ps == Some(now_ps) {
                let seat = self.heads.iter().find_map(|&head| {
                    let launch = &queue.launches[head];
                    let domains = &self.domains_by_process[launch.process];
                    let log = launch
                        .logs
                        .clone()
                        .nth(domains.binary_search(&index).ok()?)?;
                    domain.deal(plan, chip, queue, log, now_ps)
                });
                if seat.is_some() {
                    return seat;
                }
            }
            self.to_deal.pop_first();
        }
        None
    }

    /// Repeats the drains after `from_ps` once more, `by_ps` later.
    pub fn jump(&mut self, from_ps: Ps, by_ps: Ps) {
        for domain in &mut self.domains {
            let drains = &mut domain.drains.list;
            let stored = drains.len();
            drains.extend_from_within(drains.partition_point(|it| it.free_ps <= from_ps)..);
            for drain in &mut drains[stored..] {
                drain.last_end_ps += by_ps;
                drain.free_ps += by_ps;
            }
            domain.dealt_ps = domain.dealt_ps.map(|at_ps| at_ps + by_ps);
        }
    }

    pub fn into_drains(self) -> Vec<Drains> {
        self.domains.into_iter().map(|it| it.drains).collect()
    }
}

impl Domain {
    /// Goes round the SMs, a block to each, until they are full or the log has no more.
    fn deal(
        &mut self,
        plan: &Plan,
        chip: &mut Chip,
        queue: &mut Queue,
        log: usize,
        now_ps: Ps,
    ) -> Option<usize> {
        let kernel = &plan.kernels[queue.launches[chip.logs[log].launch].kernel];
        let may_use = &plan.processes[kernel.process].sms;
        let mut last_seat = None;
        loop {
            let before = self.resident;
            for &sm in &self.deal_order {
                if chip.logs[log].next_block() >= kernel.blocks {
                    break;
                }
                if may_use[sm] && chip.sms[sm].room(&kernel.footprint) > 0 {
                    let choice = Choice {
                        sm,
                        rule: Rule::Dealt,
                        credit_from_ps: Ps::MAX,
                    };
                    last_seat = Some(chip.place(plan, queue, log, choice, now_ps));
                    self.resident += 1;
                }
            }
            if self.resident == before {
                return last_seat;
            }
            self.dealt_ps = Some(now_ps);
            self.drains
                .list
                .extend(self.drained.take().filter(|it| it.free_ps == now_ps));
        }
    }
}
