//! A transformer's blocks, written and applied.

use super::{Heads, LastNorm, Map, Rope, Writer, product};

const EPSILON: f64 = 0.01;
const THETA: f64 = 100.0;

impl Writer<'_> {
    pub(super) fn attention(&mut self, input: &Map, heads: Heads) -> Map {
        let Heads { counts: [count, kv_count], widths: [key_width, value_width], rope } = heads;
        let switches = [rope != Rope::None, rope == Rope::Learned].map(u8::from);
        self.words(&format!(
            "transformer_attention_block block {count} {kv_count} {key_width} {value_width}"
        ));
        self.words(&format!("{} {}", switches[0], switches[1]));
        let normal = self.transformer_norm(input);
        let queries = self.project(&normal, count * key_width);
        let keys = self.project(&normal, kv_count * key_width);
        let values = self.project(&normal, kv_count * value_width);
        self.words(&format!("dense {} {}", count * value_width, input[0].len()));
        let output = self.weights(count * value_width, input[0].len());
        let frequencies = self.frequencies(heads);

        let width = usize::from(self.grid.width);
        let rotated = |map: &Map, point: usize, head: usize, kv_head: usize| {
            let mut vector = map[point][head * key_width..][..key_width].to_vec();
            for (pair, [across, down]) in vector.chunks_mut(2).zip(&frequencies[kv_head]) {
                let (sine, cosine) =
                    (across * (point % width) as f64 + down * (point / width) as f64).sin_cos();
                [pair[0], pair[1]] =
                    [pair[0] * cosine - pair[1] * sine, pair[0] * sine + pair[1] * cosine];
            }
            vector
        };
        let mut mixed = vec![Vec::new(); input.len()];
        for head in 0..count {
            let kv_head = head / (count / kv_count);
            let keys: Map =
                (0..input.len()).map(|it| rotated(&keys, it, kv_head, kv_head)).collect();
            let values: Vec<_> = values
                .iter()
                .flat_map(|it| &it[kv_head * value_width..][..value_width])
                .copied()
                .collect();
            for (point, mixed) in mixed.iter_mut().enumerate() {
                let query = rotated(&queries, point, head, kv_head);
                let odds =
                    |key: &Vec<f64>| (product(&query, key)[0] / (key_width as f64).sqrt()).exp();
                let odds: Vec<_> = keys.iter().map(odds).collect();
                let total: f64 = odds.iter().sum();
                mixed.extend(product(&odds, &values).iter().map(|sum| sum / total));
            }
        }
        mixed.iter().map(|point| product(point, &output)).collect()
    }

    /// By head of keys and pair, the angles per column and per row.
    fn frequencies(&mut self, Heads { counts, widths, rope }: Heads) -> Vec<Vec<[f64; 2]>> {
        let pairs = widths[0] / 2;
        match rope {
            Rope::None => vec![Vec::new(); counts[1]],
            Rope::Fixed => {
                self.words(&format!("theta {THETA}"));
                let series = (0..).map(|step| THETA.powf(-2.0 * f64::from(step) / pairs as f64));
                let rows = series.clone().take(pairs / 2).map(|it| [0.0, it]);
                vec![rows.chain(series.map(|it| [it, 0.0])).take(pairs).collect(); counts[1]]
            }
            Rope::Learned => {
                self.words(&format!("frequencies {} {pairs} 2", counts[1]));
                let all = self.array(counts[1] * pairs * 2, 0.0, 1.5);
                all.as_chunks().0.chunks(pairs).map(<[_]>::to_vec).collect()
            }
        }
    }

    pub(super) fn feed_forward(&mut self, input: &Map) -> Map {
        let (width, hidden) = (input[0].len(), 4 * input[0].len() - 5);
        self.words(&format!("transformer_ffn_block block {width} {hidden} 1"));
        let normal = self.transformer_norm(input);
        let (gates, mut values) = (self.project(&normal, hidden), self.project(&normal, hidden));
        for (value, gate) in values.iter_mut().flatten().zip(gates.iter().flatten()) {
            *value *= gate / (1.0 + (-gate).exp());
        }
        self.project(&values, width)
    }

    pub(super) fn last_rms_norm(&mut self, input: &Map) -> Map {
        let (channels, is_of_board) = (input[0].len(), self.spec.last_norm == LastNorm::RmsOfBoard);
        self.words(&format!("rms {channels} {EPSILON} {} 0", u8::from(is_of_board)));
        let scaled = rms_scaled(input, &self.array(channels, 1.0, 0.5), is_of_board);
        let shifted = super::biased(scaled, &self.array(channels, 0.0, 0.3));
        self.activate(shifted)
    }

    fn transformer_norm(&mut self, input: &Map) -> Map {
        self.words(&format!("rms {} {EPSILON}", input[0].len()));
        rms_scaled(input, &self.array(input[0].len(), 1.0, 0.5), false)
    }

    fn project(&mut self, input: &Map, outputs: usize) -> Map {
        self.words(&format!("dense {} {outputs}", input[0].len()));
        let weights = self.weights(input[0].len(), outputs);
        input.iter().map(|point| product(point, &weights)).collect()
    }
}

fn rms_scaled(input: &Map, scales: &[f64], is_of_board: bool) -> Map {
    let rms = |all: &[f64]| (product(all, all)[0] / all.len() as f64 + EPSILON).sqrt();
    let of_board = rms(&input.concat());
    let scaled = |point: &Vec<f64>| {
        let rms = if is_of_board { of_board } else { rms(point) };
        point.iter().zip(scales).map(|(x, scale)| x * scale / rms).collect()
    };
    input.iter().map(scaled).collect()
}
