//! A strict reader of `info` lines.

use std::collections::BTreeMap;

type Values = BTreeMap<String, f64>;

#[derive(Debug)]
pub struct Candidate {
    pub mv: String,
    pub values: Values,
    pub pv: Vec<String>,
}

#[derive(Debug)]
pub struct Info {
    pub candidates: Vec<Candidate>,
    pub root: Option<Values>,
    pub ownership: Option<Vec<f64>>,
}

impl Info {
    #[track_caller]
    pub fn parse(line: &str) -> Self {
        let cut = |text, key| match str::split_once(text, key) {
            Some((before, after)) => (before, Some(after)),
            None => (text, None),
        };
        let (rest, ownership) = cut(line, " ownership ");
        let (rest, root) = cut(rest, " rootInfo ");
        let listed = rest.strip_prefix("info move ").unwrap_or_else(|| panic!("not info: {line}"));
        let candidates: Vec<_> = listed.split(" info move ").map(candidate).collect();
        for (order, Candidate { mv, values, pv }) in candidates.iter().enumerate() {
            assert_eq!((values["order"], &pv[0]), (order as f64, mv), "{line}");
            assert!(values["lcb"] <= values["winrate"], "{line}");
        }
        let ownership = ownership.map(|text| text.split(' ').map(number).collect());
        Self { candidates, root: root.map(values), ownership }
    }

    pub fn moves(&self) -> Vec<&str> {
        self.candidates.iter().map(|it| it.mv.as_str()).collect()
    }

    /// One of the best move's values.
    pub fn best(&self, key: &str) -> f64 {
        self.candidates[0].values[key]
    }
}

fn candidate(text: &str) -> Candidate {
    let (mv, rest) = text.split_once(' ').expect("values");
    let (pairs, pv) = rest.split_once(" pv ").expect("a pv");
    Candidate { mv: mv.into(), values: values(pairs), pv: pv.split(' ').map(Into::into).collect() }
}

fn values(text: &str) -> Values {
    let words: Vec<_> = text.split(' ').collect();
    words.chunks(2).map(|pair| (pair[0].to_owned(), number(pair[1]))).collect()
}

fn number(word: &str) -> f64 {
    word.parse().ok().filter(|it: &f64| it.is_finite()).unwrap_or_else(|| panic!("{word}"))
}
