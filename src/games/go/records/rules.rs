//! Reads and writes rule sets in SGF's `RU` property, by name or in KataGo's long form.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::combinator::{all_consuming, value};
use nom::multi::fold_many1;
use nom::sequence::preceded;
use nom::{IResult, Parser};
use plyboard_go::{HandicapBonus, KoRule, Rules, Scoring};

use crate::games::go::kata_rules::{BONUS, KO, Names, SCORING, TAX, name};

/// The rules that `RU` names, or the nearest that can be played.
#[derive(Clone, Copy)]
pub(in crate::games::go) struct StatedRules {
    pub rules: Rules,
    /// Whether the record has a rule that is not implemented here and can change the score.
    pub is_approximate: bool,
}

/// The value of `RU`. Go programs choose how to score by SGF's own spellings of some rule sets. A
/// set without a name is written in KataGo's long form.
pub(super) fn write(rules: Rules) -> String {
    let spelling = match rules.name() {
        Some("chinese") => "Chinese",
        Some("japanese") => "Japanese",
        Some("aga") => "AGA",
        Some("new-zealand") => "NZ",
        Some(other) => other,
        None => return katago_long_form(rules),
    };
    spelling.to_owned()
}

fn katago_long_form(rules: Rules) -> String {
    let ko = name(KO, rules.ko);
    let scoring = name(SCORING, rules.scoring);
    let tax = name(TAX, rules.scoring);
    let bonus = match rules.handicap_bonus {
        HandicapBonus::None => String::new(),
        bonus => format!("whb{}", name(BONUS, bonus)),
    };
    let friendly_pass = if rules.removes_dead { "fpok1" } else { "" };
    format!("ko{ko}score{scoring}tax{tax}sui{}{bonus}{friendly_pass}", u8::from(rules.suicide))
}

/// Parses the value of `RU`. `None` if it names no rules: it is free text, and often says something
/// else, such as `Pair go`.
pub(in crate::games::go) fn read(text: &str) -> Option<StatedRules> {
    let text = text.to_lowercase().replace(|c: char| c.is_whitespace() || c == '_', "");
    let name = text.split(['(', ',']).next()?.replace('-', "");
    let (name, is_approximate) = match name.trim_end_matches("rules").trim_end_matches("规则") {
        "jp" | "jpn" | "japan" | "日本" | "日韩" => ("japanese", false),
        "kr" | "kor" | "korea" | "韩国" | "한국" => ("korean", false),
        "cn" | "chn" | "china" | "中国" | "中國" => ("chinese", false),
        // These count the same: by area, with suicide.
        "goe" | "ing" | "inggoe" => ("new-zealand", false),
        "agabutton" => ("aga", true),
        "ancientarea" | "stonescoring" => ("chinese", true),
        "ancientterritory" => ("japanese", true),
        other => (other, false),
    };
    let named = name.parse().ok().map(|rules| StatedRules { rules, is_approximate });
    named.or_else(|| Some(all_consuming(clauses).parse(&text).ok()?.1))
}

/// One rule in KataGo's long form.
#[derive(Clone, Copy)]
enum Clause {
    Ko(KoRule),
    Scoring(Scoring),
    /// A tax, given as the kind of scoring that it goes with here.
    Tax(Scoring),
    Suicide(bool),
    Bonus(HandicapBonus),
    FriendlyPass(bool),
    /// A rule that can change the score and is not implemented, such as the button.
    Unsupported,
    /// A clause that changes none of our rules, such as the komi.
    Ignored,
}

/// Reads `kosimplescoreterritorytaxsekisui0`. What is left out is as in Tromp and Taylor's rules.
fn clauses(text: &str) -> IResult<&str, StatedRules, ()> {
    let default = StatedRules { rules: Rules::TROMP_TAYLOR, is_approximate: false };
    let apply = |(mut stated, mut tax): (StatedRules, _), clause| {
        match clause {
            Clause::Ko(ko) => stated.rules.ko = ko,
            Clause::Scoring(scoring) => stated.rules.scoring = scoring,
            Clause::Tax(scoring) => tax = Some(scoring),
            Clause::Suicide(is_legal) => stated.rules.suicide = is_legal,
            Clause::Bonus(bonus) => stated.rules.handicap_bonus = bonus,
            Clause::FriendlyPass(is_allowed) => stated.rules.removes_dead = is_allowed,
            Clause::Unsupported => stated.is_approximate = true,
            Clause::Ignored => {}
        }
        (stated, tax)
    };
    let (rest, (mut stated, tax)) = fold_many1(clause, || (default, None), apply).parse(text)?;
    stated.is_approximate |= tax.is_some_and(|tax| tax != stated.rules.scoring);
    // KataGo has no friendly pass by territory, since its cleanup phases lift dead stones.
    stated.rules.removes_dead |= stated.rules.scoring == Scoring::Territory;
    Ok((rest, stated))
}

fn clause(text: &str) -> IResult<&str, Clause, ()> {
    let is = |word, clause| value(clause, tag(word));
    let switch = |name| preceded(tag(name), alt((value(false, tag("0")), value(true, tag("1")))));

    let number = take_while1(|c: char| c.is_ascii_digit() || matches!(c, '.' | '-'));
    alt((
        preceded(tag("ko"), rule_word(KO)).map(Clause::Ko),
        // Spight's rule differs only in long cycles. Simple ko allows every game that it does.
        is("kospight", Clause::Ko(KoRule::Simple)),
        preceded(alt((tag("scoring"), tag("score"))), rule_word(SCORING)).map(Clause::Scoring),
        preceded(tag("tax"), rule_word(TAX)).map(Clause::Tax),
        is("taxall", Clause::Unsupported),
        switch("sui").map(Clause::Suicide),
        is("button0", Clause::Ignored),
        is("button1", Clause::Unsupported),
        preceded(tag("whb"), rule_word(BONUS)).map(Clause::Bonus),
        switch("fpok").map(Clause::FriendlyPass),
        value(Clause::Ignored, (tag("komi"), number)),
    ))
    .parse(text)
}

/// Parses one of `names` in lower case. The longest wins, since `n` is the start of `n-1`.
fn rule_word<T: Copy>(names: Names<T>) -> impl Fn(&str) -> IResult<&str, T, ()> {
    move |text| {
        let parsed = names.iter().filter_map(|&(name, meaning)| {
            Some((text.strip_prefix(&name.to_lowercase())?, meaning))
        });
        parsed.min_by_key(|(rest, _)| rest.len()).ok_or(nom::Err::Error(()))
    }
}
