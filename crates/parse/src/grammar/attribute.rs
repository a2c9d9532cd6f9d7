//! Attributes and attribute groups.

use irscore_ir::DirectiveKind;
use nom::Parser as _;
use nom::combinator::opt;

use super::tokens::{anything_in_parentheses, integer, introduced_by, string, token};
use super::{Parser, UPCOMING, syntax};
use crate::draft::{AttributeSet, Group};
use crate::failure::{Quoted, Result};
use crate::lex::{Argument, Attribute, Kind, Position, text};
use crate::limits::{MAX_IDS, MAX_STRING_ATTRIBUTES};

/// Groups from this number on are stored under stand-ins.
pub(super) const FIRST_FAR_GROUP: u32 = MAX_IDS as u32 / 2;

/// On a function, these are all old spellings of `memory(...)`.
const MEMORY_EFFECTS: u128 = Attribute::named("readnone").bit()
    | Attribute::named("readonly").bit()
    | Attribute::named("writeonly").bit()
    | Attribute::named("argmemonly").bit()
    | Attribute::named("inaccessiblememonly").bit()
    | Attribute::named("inaccessiblemem_or_argmemonly").bit();

impl<'a> Parser<'a> {
    #[inline(always)]
    pub(super) fn at_attribute(&self) -> bool {
        matches!(self.peek(), Kind::Attribute(_) | Kind::String)
    }

    /// The number of attributes that are next.
    #[inline(always)]
    pub(super) fn count_attributes(&mut self, position: Position) -> Result<u32> {
        if !self.at_attribute() {
            return Ok(0);
        }
        let mut set = AttributeSet::default();
        self.attributes(position, &mut set)?;
        Ok(set.len())
    }

    /// Adds the attributes that are next to `set`.
    pub(super) fn attributes(
        &mut self,
        position: Position,
        set: &mut AttributeSet<'a>,
    ) -> Result<()> {
        loop {
            match self.peek() {
                Kind::Attribute(attribute) => {
                    set.keywords |= self.keyword_attribute(attribute, position)?
                }
                Kind::String => {
                    self.check_room(set)?;
                    let (key, value) =
                        self.run((string(), introduced_by(Kind::Equals, string())))?;
                    set.insert(text::unescape(key), value.unwrap_or_default());
                }
                _ => return Ok(()),
            }
        }
    }

    fn check_room(&self, set: &AttributeSet<'_>) -> Result<()> {
        if set.string_count() == MAX_STRING_ATTRIBUTES {
            return unsupported!(
                self.here(),
                "over {MAX_STRING_ATTRIBUTES} string attributes in one place"
            );
        }
        Ok(())
    }

    /// Adds a function's attributes to `set`, and hands over the groups that it names.
    #[inline(always)]
    pub(super) fn function_attributes(
        &mut self,
        set: &mut AttributeSet<'a>,
        mut group: impl FnMut(&mut Self, u32),
    ) -> Result<()> {
        loop {
            if self.at_attribute() {
                self.attributes(Position::Function, set)?;
            }
            if !self.at(Kind::GroupNumber) {
                return Ok(());
            }
            let number = self.group_number()?;
            group(self, number);
        }
    }

    /// Reads `#0`. A number too large for a slot is given a smaller one that no other group has.
    fn group_number(&mut self) -> Result<u32> {
        let number = self.sigil_number()?;
        if number < FIRST_FAR_GROUP {
            return Ok(number);
        }
        self.require_order()?;
        let next = FIRST_FAR_GROUP + self.draft.far_groups.len() as u32;
        Ok(*self.draft.far_groups.entry(number).or_insert(next))
    }

    /// Reads one attribute, and gives the bit that it sets, if any.
    #[inline(always)]
    fn keyword_attribute(&mut self, attribute: Attribute, position: Position) -> Result<u128> {
        let span = self.here();
        if !attribute.suits(position) {
            let place = match position {
                Position::Function => "a function",
                Position::Parameter => "a parameter",
                Position::Result => "a result",
            };
            return malformed!(span, "{} does not apply to {place}", self.quote(span));
        }
        self.introduced(attribute.since(), span, self.quote(span));
        self.skip();
        match attribute.argument() {
            Argument::None => {}
            Argument::Alignment => drop(self.run(syntax::alignment_argument())?),
            _ if !self.attribute_argument(attribute)? => return Ok(0),
            _ => {}
        }
        const MEMORY: Attribute = Attribute::named("memory");
        const CAPTURES: Attribute = Attribute::named("captures");
        Ok(match attribute {
            _ if position == Position::Function && attribute.bit() & MEMORY_EFFECTS != 0 => MEMORY,
            Attribute::NO_CAPTURE if self.draft.arena.release.major() >= 21 => CAPTURES,
            _ => attribute,
        }
        .bit())
    }

    /// Reads what follows an attribute's keyword. Gives false if that cancels the attribute.
    fn attribute_argument(&mut self, attribute: Attribute) -> Result<bool> {
        let start = self.offset();
        match attribute.argument() {
            argument @ (Argument::Type | Argument::Range) => {
                self.expect(Kind::OpenParen)?;
                self.ty()?;
                if argument == Argument::Range {
                    self.run((integer(), token(Kind::Comma), integer()))?;
                }
                self.expect(Kind::CloseParen)?;
            }
            Argument::Numbers => {
                let numbers = self.run(syntax::one_or_two_numbers)?;
                let is_empty_range = matches!(numbers, (0, None | Some(0)));
                return Ok(
                    !is_empty_range || attribute != const { Attribute::named("vscale_range") }
                );
            }
            argument => {
                let since = self.run(|input| syntax::attribute_argument(argument, input))?;
                self.introduced(
                    since,
                    self.since(start),
                    format_args!("this form of '{}'", attribute.name()),
                );
            }
        }
        Ok(true)
    }

    /// `attributes #0 = { ... }`.
    pub(super) fn attribute_group(&mut self) -> Result<DirectiveKind> {
        let start = self.offset();
        self.skip();
        if !self.at(Kind::GroupNumber) {
            return self.expected("a group's number");
        }
        let number = self.group_number()?;
        self.run((token(Kind::Equals), token(Kind::OpenBrace)))?;
        ensure!(!self.at(Kind::CloseBrace), self.here(), "an attribute group cannot be empty");
        let mut set = AttributeSet::default();
        while !self.eat(Kind::CloseBrace) {
            match self.peek() {
                Kind::Word => self.unknown_attribute(&mut set)?,
                _ if self.at_attribute() => self.attributes(Position::Function, &mut set)?,
                _ => return self.expected("an attribute or '}'"),
            }
        }
        self.draft.groups.insert(number, Group { start, set });
        Ok(DirectiveKind::AttributeGroup)
    }

    /// A word that a later release may know. Only in a group is it clear where one ends.
    fn unknown_attribute(&mut self, set: &mut AttributeSet<'a>) -> Result<()> {
        self.check_room(set)?;
        let span = self.here();
        let word = self.bump();
        let value = introduced_by(Kind::Equals, integer().or(string().map(drop)));
        self.run((opt(anything_in_parentheses), value))?;
        self.introduced(UPCOMING, span, format_args!("the attribute {}", Quoted(word)));
        set.insert_unknown(word);
        Ok(())
    }
}
