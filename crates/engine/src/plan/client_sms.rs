//! Which SMs each MPS client may use. A GPU doesn't tell, so this is an illustration.

use blockwave_gpu::Gpu;

/// For clients that see `counts` SMs, whether each may use each SM. A capped client starts where
/// the one before it stopped, so clients overlap only once their caps add up to more than the GPU.
pub(crate) fn client_sms(gpu: &Gpu, counts: &[u32]) -> Vec<Vec<bool>> {
    let all = gpu.sm_count;
    let mut first = 0;
    let sets = counts.iter().map(|&count| {
        let set = (0..all)
            .map(|sm| (sm + all - first) % all < count)
            .collect();
        first = (first + count) % all;
        set
    });
    sets.collect()
}
