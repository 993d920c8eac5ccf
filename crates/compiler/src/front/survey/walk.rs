//! Goes through the statements in order. What a loop or an unknown branch may change is forgotten.

use std::ops::Range;

use super::Surveyor;
use super::outline::may_end_type;
use crate::token::TokenKind;

/// Statements within statements, such as a chain of `else if`.
const DEEPEST: u32 = 100;
const MOST_SPECIFIERS: usize = 8;

impl Surveyor<'_> {
    pub(super) fn block(&mut self, tokens: Range<usize>) {
        self.in_scope(|this| {
            let mut at = tokens.start;
            while at < tokens.end && !this.is_spent() {
                at = this.statement(at..tokens.end);
            }
        });
    }

    /// The one that `rest` starts with. Gives its end.
    fn statement(&mut self, rest: Range<usize>) -> usize {
        let (at, end) = (rest.start, self.end(rest.clone(), self.depth));
        let after_test = self.outline.after(at + 1).min(end);
        self.depth += 1;
        match self.control_word(at) {
            _ if self.depth > DEEPEST => self.survey.is_cut = true,
            _ if at >= end => {}
            "{" => self.block(at + 1..self.outline.after(at).min(rest.end + 1) - 1),
            "if" => self.in_scope(|this| this.branches(at..end)),
            "for" | "while" => self.repeated(at..end, at + 2..after_test, after_test, 1),
            "do" => self.repeated(at..end, 0..0, at + 1, 1),
            "else" => self.repeated(at..end, 0..0, at + 1, 0),
            "switch" => {
                let outer = std::mem::replace(&mut self.switch, at..end);
                self.repeated(at..end, 0..0, after_test, 0);
                self.switch = outer;
            }
            "case" => self.forget(self.switch.clone()),
            "goto" => self.forget(self.function.0.clone()),
            _ => self.simple(at..end),
        }
        self.depth -= 1;
        end.max(at + 1)
    }

    /// Prose has these words too, but seldom with a bracket after them.
    fn control_word(&self, at: usize) -> &'static str {
        match (self.fixed(at), self.fixed(at + 1)) {
            (word @ ("if" | "for" | "while" | "switch"), "(")
            | (word @ "do", "{")
            | (word @ ("{" | "else" | "case"), _) => word,
            ("default", ":") => "case",
            (_, ":") if self.outline.labels.contains(&self.front.tokens[at].symbol) => "goto",
            _ => "",
        }
    }

    fn end(&mut self, rest: Range<usize>, depth: u32) -> usize {
        let (at, after_test) = (rest.start, self.outline.after(rest.start + 1));
        self.front.steps += 1;
        let end = match self.control_word(at) {
            _ if at >= rest.end || depth > DEEPEST => rest.end,
            "{" => self.outline.after(at),
            "if" => match self.end(after_test..rest.end, depth + 1) {
                end if self.fixed(end) == "else" => self.end(end + 1..rest.end, depth + 1),
                end => end,
            },
            "for" | "while" | "switch" => self.end(after_test..rest.end, depth + 1),
            "do" if self.fixed(after_test) == "while" => self.outline.after(after_test + 1),
            "do" | "else" => self.end(at + 1..rest.end, depth + 1),
            "case" if self.fixed(at + 2) == ":" => at + 3,
            "case" | "goto" => at + 2,
            _ => self.simple_end(rest.clone()),
        };
        end.min(rest.end)
    }

    /// Of a declaration, an expression, or some prose.
    pub(super) fn simple_end(&mut self, rest: Range<usize>) -> usize {
        let (start, mut at) = (rest.start, rest.start);
        let first = self.front.tokens[start];
        if first.kind == TokenKind::Stray || matches!(first.fixed(), "}" | "try") {
            return start + 1;
        }
        let mut has_value = false;
        while at < rest.end {
            let (token, next) = (self.front.tokens[at], self.outline.after(at));
            let before = self.front.tokens[at.saturating_sub(1)];
            self.front.steps += 1;
            // Code may follow a sentence or a tool's output, which has no `;`.
            let follows_text = before.is(":")
                || token.starts_line && !before.is(",") && !self.declares_at(start..at);
            match token.fixed() {
                ";" => return next,
                "}" if at > start => return at,
                "{" if !has_value && !matches!(self.fixed(next), ";" | ",") => {
                    return next.min(rest.end);
                }
                "=" => has_value = true,
                "if" | "for" | "while" | "switch" if at > start && self.fixed(at + 1) == "(" => {
                    return at;
                }
                _ if at > start && follows_text && !has_value && self.starts_declaration(at) => {
                    return at;
                }
                _ if at > start
                    && follows_text
                    && may_end_type(token)
                    && may_end_type(self.front.tokens[at + 1]) =>
                {
                    return at;
                }
                _ => {}
            }
            at = next;
        }
        rest.end
    }

    /// Whether these may be the first words of a declaration that goes on in the next line.
    fn declares_at(&self, tokens: Range<usize>) -> bool {
        let mut words = self.front.tokens[tokens.clone()].iter();
        self.fixed(tokens.start) == "template"
            || tokens.len() <= MOST_SPECIFIERS
                && words.all(|it| it.kind == TokenKind::Word && !it.is_name())
    }

    fn branches(&mut self, tokens: Range<usize>) {
        let then = self.outline.after(tokens.start + 1).min(tokens.end);
        let test = tokens.start + 2..then - 1;
        self.shadow(test.clone());
        self.forget(test.clone());
        let holds = self.holds(test);
        let (before, then_end) = (
            self.values(tokens.clone()),
            self.statement(then..tokens.end),
        );
        let after_then = self.values(tokens.clone());
        self.restore(before);
        if then_end < tokens.end {
            self.statement(then_end + 1..tokens.end);
        }
        match holds {
            Some(true) => self.restore(after_then),
            Some(false) => {}
            None => self.forget(tokens),
        }
    }

    /// A statement whose body may run any number of times.
    fn repeated(&mut self, tokens: Range<usize>, head: Range<usize>, body: usize, loops: u32) {
        self.forget(tokens.clone());
        self.loops += loops;
        self.in_scope(|this| {
            this.shadow(head);
            this.statement(body..tokens.end);
        });
        self.loops -= loops;
        self.forget(tokens);
    }

    fn simple(&mut self, tokens: Range<usize>) {
        let mut at = tokens.start;
        while at < tokens.end && !self.outline.launches(at..tokens.end).is_empty() {
            if self.outline.launches(at..at + 1).len() == 1 {
                self.launch(at..tokens.end);
            }
            let next = if self.fixed(at) == "{" {
                self.outline.after(at)
            } else {
                at + 1
            };
            if self.fixed(at) == "{" && !self.outline.launches(at..next).is_empty() {
                self.body(tokens.start..at, at + 1..(next - 1).min(tokens.end));
            }
            at = next;
        }
        let is_definition = self.fixed(tokens.end - 1) == "}"
            || self
                .outline
                .outermost(tokens.clone())
                .any(|at| self.outline.after(at) > tokens.end);
        if !is_definition || self.depth > 1 {
            self.follow(tokens);
        }
    }

    /// Of a function, a lambda, a class or a namespace. It may run at any time, unless it is `main`.
    fn body(&mut self, head: Range<usize>, tokens: Range<usize>) {
        let spelling = |at: usize| self.front.spelling(self.front.tokens[at].symbol);
        let main = head
            .clone()
            .find(|&at| spelling(at) == "main" && self.fixed(at + 1) == "(");
        let counter = main
            .map(|at| at + 3)
            .filter(|&at| self.fixed(at - 1) == "int");
        let is_inside =
            |&&[first, last]: &&[usize; 2]| tokens.contains(&first) && tokens.contains(&last);
        let changing = self
            .outline
            .written
            .values()
            .filter(|it| main.is_none() || !is_inside(it));
        let changing: Vec<usize> = changing.map(|it| it[0]).collect();
        let mut before = self.values(tokens.clone());
        before.extend(self.take_values(&changing));
        let outer = std::mem::replace(
            &mut self.function,
            (tokens.clone(), self.front.body.locals.len()),
        );
        let is_class = head
            .clone()
            .any(|at| matches!(self.fixed(at), "struct" | "class"))
            && head.clone().all(|at| self.fixed(at) != "(");
        let members_depth = std::mem::replace(
            &mut self.members_depth,
            if is_class { self.depth + 1 } else { 0 },
        );
        self.in_scope(|this| {
            // A method sees the members that are declared after it too.
            let members: Vec<usize> = this
                .outline
                .outermost(tokens.clone())
                .filter(|_| is_class)
                .collect();
            members.into_iter().for_each(|at| this.shadow(at..at + 1));
            this.shadow(head.clone());
            this.parameters(head);
            if let Some(name) = counter
                .map(|at| this.front.tokens[at])
                .filter(|it| it.is_name())
            {
                this.survey.has_arguments |= this.front.tokens[tokens.clone()]
                    .iter()
                    .any(|it| it.symbol == name.symbol);
                this.set(name, Some(super::values::Known::Number(1)));
            }
            this.block(tokens);
        });
        (self.function, self.members_depth) = (outer, members_depth);
        self.restore(before);
    }
}
