//! The pictures of an array, of an access and of a roofline.

use std::collections::{BTreeMap, BTreeSet};

use blockwave_program::Scalar;
use blockwave_replay::{Access, Action, Array, Cells, Fate, Memory, Replay, Step};
use blockwave_scene::data::{self, Mark, View, When, Window};
use blockwave_scene::{Ink, Point, Rect, Scene, Shape, Target, access, plot};

use crate::{DESK, PHONE, assert_says};

/// A warp writes floats that are `stride` apart.
fn write(stride: u32) -> Access {
    Access {
        array: 0,
        action: Action::Write,
        lanes: u32::MAX,
        start: 0,
        offsets: std::array::from_fn(|lane| lane as u32 * stride * 4),
        bytes: 4,
        cost: 32,
        best: 4,
        fate: Fate::AsWritten,
    }
}

fn matrix(width: u64) -> Replay {
    let array = Array {
        name: "out".to_owned(),
        object: 1,
        memory: Memory::Global,
        alias: None,
        layout: blockwave_replay::Layout::plain(Scalar::F32),
        length: width * width,
        width: Some(width),
        range: [0.0, 1.0],
        cells: Cells::default(),
        own: BTreeMap::new(),
    };
    let step = Step {
        accesses: vec![write(width as u32)],
        ..Step::default()
    };
    Replay {
        steps: vec![step],
        arrays: vec![array],
        ..Replay::default()
    }
}

fn fills(scene: &Scene, wanted: Ink) -> Vec<Rect> {
    let rects = scene.shapes.iter().filter_map(|shape| match shape {
        Shape::Fill { rect, ink, .. } if *ink == wanted => Some(*rect),
        _ => None,
    });
    rects.collect()
}

fn drawn(replay: &Replay, window: Window) -> Scene {
    let view = View {
        replay,
        array: 0,
        window,
        when: When::Step(0),
        shows_values: false,
        selected: None,
        inputs: &BTreeSet::new(),
    };
    data::draw(&view, PHONE)
}

#[test]
fn a_column_that_a_warp_writes_is_drawn_as_one_and_its_cells_can_be_picked() {
    let replay = matrix(32);
    let window = Window::new(&replay.arrays[0], Some(32), 0, 0);
    let mut written = fills(&drawn(&replay, window), Mark::WrittenNow.ink());
    written.sort_by(|a, b| a.y.total_cmp(&b.y));
    let cells: Vec<_> = written
        .iter()
        .filter_map(|it| window.cell_at(PHONE, it.centre()))
        .collect();
    assert_eq!(cells, (0..32).map(|row| 32 * row).collect::<Vec<_>>());
    assert_eq!(
        window.cell_at(PHONE, Point::new(PHONE.width - 1.0, 1.0)),
        None
    );
}

#[test]
fn a_huge_array_has_few_shapes_shows_a_thin_mark_and_zooms_to_single_cells() {
    let replay = matrix(20_000);
    let array = &replay.arrays[0];
    let whole = drawn(&replay, Window::new(array, array.width, 0, 0));
    assert!(whole.shapes.len() < 200 && !fills(&whole, Mark::WrittenNow.ink()).is_empty());
    let near = Window::new(array, array.width, Window::zooms(array, array.width)[0], 0);
    assert_eq!(
        fills(&drawn(&replay, near), Mark::WrittenNow.ink()).len(),
        32
    );
    let corner = Window::new(array, array.width, 9, array.length - 1);
    assert_eq!(
        [0, 1].map(|axis| corner.first[axis] + corner.shown[axis]),
        [20_000; 2]
    );
    for width in [1, 7, array.length] {
        assert!(
            !drawn(&replay, Window::new(array, Some(width), 0, 0))
                .shapes
                .is_empty()
        );
    }
}

#[test]
fn lanes_lead_to_as_many_sectors_and_banks_as_they_use() {
    let grey_words = |stride| {
        fills(
            &access::draw(&write(stride), Memory::Global, None, DESK),
            Ink::Line,
        )
        .len()
    };
    assert_eq!([1, 2, 32].map(grey_words), [4 * 8, 8 * 8, 32 * 8]);
    let banks = |stride| {
        let words = fills(
            &access::draw(&write(stride), Memory::Shared, None, DESK),
            Ink::Warn,
        );
        words
            .iter()
            .map(|it| it.x as u32)
            .collect::<BTreeSet<_>>()
            .len()
    };
    assert_eq!([1, 2, 32, 33].map(banks), [32, 16, 1, 32]);
    let masked = access::draw(
        &Access {
            lanes: 1,
            ..write(1)
        },
        Memory::Global,
        Some(5),
        DESK,
    );
    assert!(
        masked.place_of(Target::Point(0)).is_some() && masked.place_of(Target::Point(1)).is_none()
    );
}

#[test]
fn a_roofline_names_its_limits_and_its_points() {
    for size in [DESK, PHONE] {
        let scene = plot::roofline([3350.0, 66_908.0], &[("This launch", [0.083, 230.0])], size);
        assert_says(
            &scene,
            &[
                "This launch",
                "Memory's limit",
                "Arithmetic's limit",
                "GFLOP/s",
            ],
        );
    }
}
