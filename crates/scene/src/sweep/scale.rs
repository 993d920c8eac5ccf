//! A sweep's axes: linear, or logarithmic where the values span much.

use crate::axis::nice_step;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    low: f64,
    high: f64,
    /// The ratio between neighbouring ticks, on a logarithmic scale.
    base: Option<f64>,
}

impl Scale {
    pub fn linear(high: f64) -> Self {
        Self {
            low: 0.0,
            high: high.max(f64::MIN_POSITIVE),
            base: None,
        }
    }

    pub fn logarithmic(low: f64, high: f64, base: f64) -> Self {
        let low = low.max(f64::MIN_POSITIVE);
        Self {
            low,
            high: high.max(low * base),
            base: Some(base),
        }
    }

    pub fn is_logarithmic(self) -> bool {
        self.base.is_some()
    }

    /// 0 at the low end and 1 at the high end.
    pub fn share_from_value(self, value: f64) -> f64 {
        let share = match self.base {
            None => value / self.high,
            Some(_) => (value.max(self.low) / self.low).ln() / (self.high / self.low).ln(),
        };
        share.clamp(0.0, 1.0)
    }

    /// About `most` round values or fewer. Linear ones are multiples of `unit`.
    pub fn ticks(self, most: f64, unit: f64) -> Vec<f64> {
        let most = most.max(2.0);
        let Some(base) = self.base else {
            let step = nice_step(self.high / unit / most).max(1.0) * unit;
            let last = (self.high / step + 1e-9) as u32;
            return (0..=last).map(|tick| f64::from(tick) * step).collect();
        };
        let [first, last] = [self.low, self.high].map(|value| value.log(base));
        let powers = (first.floor() as i32..=last.ceil() as i32).map(|power| base.powi(power));
        let has_room = base == 10.0 && (last - first) * 3.0 <= most;
        let digits: &[f64] = if has_room { &[1.0, 2.0, 5.0] } else { &[1.0] };
        powers
            .step_by(((last - first) / most).ceil().max(1.0) as usize)
            .flat_map(|power| digits.iter().map(move |digit| digit * power))
            .filter(|tick| (self.low..=self.high).contains(tick))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_thin_out_where_room_is_short() {
        assert_eq!(
            Scale::linear(100.0).ticks(5.0, 1.0),
            [0.0, 20.0, 40.0, 60.0, 80.0, 100.0]
        );
        assert_eq!(Scale::linear(2.0).ticks(9.0, 1.0), [0.0, 1.0, 2.0]);
        assert_eq!(
            Scale::logarithmic(1.0, 1024.0, 2.0).ticks(4.0, 1.0),
            [1.0, 8.0, 64.0, 512.0]
        );
        assert_eq!(
            Scale::logarithmic(40.0, 900.0, 10.0).ticks(6.0, 1.0),
            [50.0, 100.0, 200.0, 500.0]
        );
    }
}
