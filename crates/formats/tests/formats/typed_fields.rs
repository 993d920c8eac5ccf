use blockwave_formats::typed::{
    conversion, dim, number, number_list, other_meaning, split_unit, whole,
};

use crate::assert_refused;

#[test]
fn numbers() {
    for text in [
        "1024",
        " 1,024 ",
        "1 024",
        "1'024",
        "1.024e3",
        "2^10",
        "１０２４",
        "1.024,0",
    ] {
        assert_eq!(number(text), Ok(1024.0), "{text}");
        assert_eq!(whole(text), Ok(1024), "{text}");
    }
    let cases = [
        ("2,5", 2.5),
        ("0,125", 0.125),
        ("−1,234.5", -1234.5),
        ("1.000.000", 1e6),
        ("10,00,000", 1e6),
        (".5", 0.5),
    ];
    for (text, value) in cases {
        assert_eq!(number(text), Ok(value), "{text}");
    }
    for text in [
        "", "abc", "NaN", "inf", "1e999", "1,2,3", "1 2", "--1", "1.2.3", ".",
    ] {
        assert!(number(text).is_err(), "{text}");
    }
    assert_eq!(split_unit(" 0.2 ms"), ("0.2", "ms"));
}

#[test]
fn whole_numbers() {
    assert_eq!(whole("18446744073709551615"), Ok(u64::MAX));
    assert_refused(whole("1.000"), "could be 1 or 1000");
    assert_refused(whole("2,5"), "not a whole number");
    assert_refused(whole("-1"), "negative");
    assert_refused(whole("1e30"), "too large");
}

#[test]
fn one_mark_before_three_digits_has_another_meaning() {
    assert_eq!(other_meaning("1,250"), Some(1.25));
    assert_eq!(other_meaning(" 1.250"), Some(1250.0));
    for text in ["1250", "0.125", "1,25", "1250.125", "1,250.5", "1.250.000"] {
        assert_eq!(other_meaning(text), None, "{text}");
    }
}

#[test]
fn units_convert_within_one_measure() {
    assert_eq!(conversion("ms", "µs"), Some(1000.0));
    assert_eq!(conversion("ns", "us"), Some(0.001));
    assert_eq!(conversion("kb", "bytes"), Some(1024.0));
    assert_eq!(conversion("ms", "bytes"), None);
    assert_eq!(conversion("blocks", "blocks"), None);
}

#[test]
fn shapes() {
    for text in ["16x8", "16 × 8", "16, 8", "dim3(16,8,1)", "[16, 8]"] {
        assert_eq!(dim(text).unwrap().axes(), [16, 8], "{text}");
    }
    assert_eq!(dim("18,432"), Ok(18_432.into()));
    assert_eq!(dim("1,024"), Ok(1024.into()));
    assert_refused(dim("128,128"), "could be 128128 or 128x128");
    assert_refused(dim("1x2x3x4"), "more than three");
    assert_refused(dim("16x"), "a shape such as");
}

#[test]
fn lists() {
    for text in [
        "1.5, 200",
        "1.5,200",
        "1,5; 200",
        "1,5\r\n200\r\n",
        "[1.5 200]",
    ] {
        assert_eq!(number_list(text), Ok(vec![1.5, 200.0]), "{text}");
    }
    assert_refused(number_list("1,000, 2,000"), "one number or several");
    assert_refused(number_list(" , "), "at least one");
}
