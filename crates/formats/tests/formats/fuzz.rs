//! Seeded mutations of good input. No parser may panic, and what one accepts must survive saving.
//! `PROPTEST_CASES=1000000` makes it a long run.

use blockwave_formats::paste::{self, Setup};
use blockwave_formats::{FormatError, document, link, recording, scenario_file, typed};
use blockwave_sim::Scenario;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::recordings::{EXAMINER, JSON, PACKED, error};
use crate::{SCENARIO_JSON, SCENARIO_TOML, pastes};

#[rustfmt::skip]
const TROUBLE: [&str; 40] = [
    "", " ", "\n", "\t", "\r", "\"", "'", "“", "”", "\\", "\\u", "\\ud800", "(", ")", "{", "}", "[", "]",
    "<", ">", "<<<", ">>>", ",", ".", ":", "=", "&", "%", "#", "/*", "-", "0", "x", "é", "😀", "1e308",
    "4294967295", "18446744073709551616", "nan", "\u{1b}",
];

/// Each edit replaces a stretch with trouble, a stray byte, or another stretch of the text.
fn mutated(originals: Vec<&'static str>) -> impl Strategy<Value = Vec<u8>> {
    let edit = (
        any::<[Index; 2]>(),
        0..12usize,
        select(&TROUBLE[..]),
        any::<u8>(),
    );
    let edits = proptest::collection::vec(edit, 1..3);
    (select(originals), edits).prop_map(|(original, edits)| {
        let mut bytes = original.as_bytes().to_vec();
        for ([at, from], length, trouble, byte) in edits {
            let stretch = |start: Index, length: usize| {
                let start = start.index(bytes.len() + 1);
                start..bytes.len().min(start + length)
            };
            let replaced = stretch(at, length.saturating_sub(4));
            let new = match byte % 8 {
                0 => vec![byte | 1],
                1 | 2 => bytes[stretch(from, byte.into())].to_vec(),
                _ => trouble.into(),
            };
            bytes.splice(replaced, new);
        }
        bytes
    })
}

fn mutated_text(originals: &[&'static str]) -> impl Strategy<Value = String> + use<> {
    mutated(originals.to_vec()).prop_map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

/// Refused input is no case, so a reader that refused everything would fail for want of cases.
fn accepted<T>(read: Result<T, FormatError>) -> Result<T, TestCaseError> {
    read.map_err(|_| TestCaseError::reject("refused"))
}

fn seeded() -> ProptestConfig {
    let usual = ProptestConfig::default();
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_global_rejects: usual.cases.saturating_mul(50),
        ..usual
    }
}

const CODE_WORDS: &str = "( ) { } [ ] ; , : = . & < > - \n \n\t n n 1 int dim3 const auto struct if else for do while switch case \
    k<<< >>> k[ ]( main( def lambda triton cupy #if #define cudaLaunchKernel( __cluster_dims__ template namespace typedef try";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn scenario_files(bytes in mutated(vec![SCENARIO_JSON, SCENARIO_TOML])) {
        let scenario = accepted(scenario_file::read(&bytes))?;
        for saved in [scenario_file::to_json(&scenario), scenario_file::to_toml(&scenario)] {
            prop_assert_eq!(&scenario_file::read(saved.as_bytes())?, &scenario);
        }
    }

    #[test]
    fn the_shim_reads_standard_files_as_the_strict_reader_does(
        bytes in mutated(vec![SCENARIO_JSON, SCENARIO_TOML]),
    ) {
        let strict: Scenario = accepted(document::read_strict(&bytes, "scenario", 1))?;
        prop_assert_eq!(scenario_file::read(&bytes)?, strict);
    }

    #[test]
    fn links(fragment in mutated_text(&[
        include_str!("../fixtures/link-v1.txt"),
        "v=1&gpu=t4&sms=6&blocks=4x2&threads=256&us=0.5..2&mps=50&seed=3&tab=sweep",
        "v=1&cc=8.6&threads=128&kernel=fma&n=1000&iterations=9&lesson=a%20b",
    ])) {
        let link = accepted(link::read(&fragment))?;
        prop_assert_eq!(link::read(&link::write(&link))?, link);
    }

    #[test]
    fn typed_numbers(text in mutated_text(&["1,024.5", "1,024", "2^10", "75 %"])) {
        let (digits, _) = typed::split_unit(&text);
        let number = accepted(typed::number(digits))?;
        prop_assert_eq!(typed::number(&number.to_string())?, number);
        if let Ok(whole) = typed::whole(digits) {
            prop_assert_eq!(number, whole as f64);
        }
    }

    #[test]
    fn typed_shapes(text in mutated_text(&["dim3(16, 16)", "16x8", "1,024"])) {
        let shape = accepted(typed::dim(&text))?;
        prop_assert_eq!(typed::dim(&shape.to_string())?, shape);
    }

    #[test]
    fn typed_lists(text in mutated_text(&["1; 2,5", "[100, 200]"])) {
        let list = accepted(typed::number_list(&text))?;
        prop_assert_eq!(typed::number_list(&format!("{list:?}"))?, list);
    }

    #[test]
    fn pasted_text(bytes in mutated([&pastes::READINGS.map(|it| it.0)[..], &pastes::HARD].concat())) {
        let paste = accepted(paste::read(&bytes))?;
        let mut setup = Setup::default();
        paste.devices.iter().for_each(|device| setup.take_device(device));
        for kernel in &paste.kernels {
            prop_assert!(kernel.device.is_none_or(|position| position < paste.devices.len()));
            setup.take_kernel(kernel);
            let shown = format!("{:?}", (kernel.label(None), setup.comparison(), setup.scenario()));
            prop_assert!(!shown.contains("NaN"), "{shown}");
        }
    }

    #[test]
    fn pasted_words_in_any_order(words in prop::collection::vec(prop::sample::select(CODE_WORDS.split(' ').collect::<Vec<_>>()), 0..40)) {
        let reading = accepted(paste::Reading::of(format!("k<<<n, 1>>>(); {} k[n, 1](); k<<<n, 1>>>", words.join(" ")).as_bytes()))?;
        prop_assert_eq!(reading.details.len(), reading.paste.kernels.len());
        prop_assert_eq!(reading.paste.kernels[0].blocks, None);
    }

    #[test]
    fn recordings_with_a_changed_byte(at: Index, byte: u8, form in 0..3usize) {
        let mut bytes = [JSON.as_bytes(), PACKED, EXAMINER.as_bytes()][form].to_vec();
        *at.get_mut(&mut bytes) = byte;
        let recordings = accepted(recording::read(&[("file", bytes)]))?;
        let errors: Vec<f64> = recordings.iter().filter_map(error).collect();
        prop_assume!(!errors.is_empty());
        prop_assert!(errors.iter().all(|error| (0.0..f64::INFINITY).contains(error)), "{errors:?}");
    }
}
