//! A launch over an image, as a book gives it.

use blockwave_sim::Scenario;
use blockwave_sim::coverage::Tiling;
use blockwave_sim::scenario::{Dim, Kernel};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn dim([x, y, z]: [u64; 3]) -> Dim {
    Dim { x, y, z }
}

fn over(image: [u64; 3]) -> Kernel {
    let mut kernel = Scenario::default().kernels.remove(0);
    kernel.set_image(dim(image));
    kernel
}

fn working(kernel: &Kernel) -> String {
    Tiling::of(kernel).expect("an image").working().to_string()
}

#[test]
fn an_image_gets_a_block_that_suits_it() {
    assert_eq!(
        working(&over([300, 150, 1])),
        "The grid needs ⌈300 ÷ 16⌉ × ⌈150 ÷ 16⌉ = 19 × 10 = 190 blocks, with 48,640 threads. It \
         covers 45,000 elements, which leaves 3,640 idle threads. The edge divides 75 of the 1,520 \
         warps into busy and idle lanes."
    );
    assert!(working(&over([1000, 1, 1])).starts_with("The grid needs ⌈1,000 ÷ 256⌉ = 4 blocks"));
    assert_eq!(over([20, 20, 10]).grid(), Some(dim([3, 3, 3])));
    assert!(working(&over([512, 512, 1])).ends_with("so none is idle."));
}

#[test]
fn another_block_keeps_the_image() {
    let mut kernel = over([512, 512, 1]);
    kernel.set_threads(dim([32, 32, 1]), true);
    kernel.set_block_shape(dim([24, 1, 1]));
    assert_eq!(kernel.image, Some(dim([512, 512, 1])));
    assert_eq!(kernel.grid(), Some(dim([22, 512, 1])));
}

#[test]
fn a_grid_that_is_too_small_says_what_it_misses() {
    let mut kernel = over([300, 150, 1]);
    kernel.blocks = Some(dim([18, 9, 1]));
    assert!(working(&kernel).ends_with("so it misses 3,528 elements."));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_working_agrees_with_a_count_of_every_thread(
        image in [1..40u64, 1..20u64, 1..6u64],
        block in [1..20u64, 1..8u64, 1..4u64],
        grid in [1..5u64, 1..5u64, 1..4u64],
    ) {
        let mut kernel = over(image);
        (kernel.threads, kernel.blocks) = (dim(block), Some(dim(grid)));
        let all = |[x, y, z]: [u64; 3]| {
            (0..z).flat_map(move |z| (0..y).flat_map(move |y| (0..x).map(move |x| [x, y, z])))
        };
        let (mut idle, mut divided) = (0, 0);
        for at in all(grid) {
            let is_busy = |it: [u64; 3]| (0..3).all(|n| at[n] * block[n] + it[n] < image[n]);
            let lanes: Vec<bool> = all(block).map(is_busy).collect();
            idle += lanes.iter().filter(|is_busy| !**is_busy).count();
            divided += lanes.chunks(32).filter(|it| it.contains(&true) && it.contains(&false)).count();
        }
        let expected = match idle {
            0 => "none is idle".to_owned(),
            1 => format!("leaves 1 idle thread. The edge divides {divided} of"),
            _ => format!("leaves {idle} idle threads. The edge divides {divided} of"),
        };
        let working = working(&kernel).replace(',', "");
        prop_assert!(working.contains(&expected), "{working}");
    }
}
