//! Parameter packs. What stands before `...` is read once for each element.

use super::Front;
use super::scopes::{Entity, ScopeId, ScopeKind};
use crate::error::Result;
use crate::token::Symbol;
use crate::tree::Parameter;

impl Front {
    /// If the list's next item is an expansion: how many elements it has, and where it ends. A
    /// parameter may have its name after the `...`.
    pub(super) fn expansion_ahead(&mut self, is_parameter: bool) -> Option<(usize, usize)> {
        if !self.has_packs {
            return None;
        }
        let start = self.here.index;
        let end = self.look_ahead(|front| front.skip_element().map(|()| front.here.index))?;
        let has_name = is_parameter && end > start && self.tokens[end - 1].is_name();
        let dots = end
            .checked_sub(1 + usize::from(has_name))
            .filter(|&dots| dots > start && self.tokens[dots].is("..."))?;
        Some((self.pack_length(start..dots)?, end))
    }

    /// Outside an expansion, where it stands for no one type.
    pub(super) fn sees_pack_of_types(&self) -> bool {
        if !self.has_packs || self.here.pack_index.is_some() {
            return false;
        }
        let mut around = self.outwards(self.here.scope).map(|it| &self.scopes[it]);
        match around.find_map(|it| Some((it.names.get(&self.peek().symbol)?, it.kind))) {
            Some((Entity::Pack(elements), ScopeKind::Bindings)) => {
                self.peek().is_name() && elements.iter().all(|it| matches!(it, Entity::Type(_)))
            }
            _ => false,
        }
    }

    pub(super) fn pack_length(&self, tokens: std::ops::Range<usize>) -> Option<usize> {
        let mut names = self.tokens[tokens].iter().filter(|token| token.is_name());
        names.find_map(|&token| match self.look_up(token)? {
            Entity::Pack(elements) => Some(elements.len()),
            _ => None,
        })
    }

    pub(super) fn expand_pack<T>(
        &mut self,
        length: usize,
        end: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let saved = self.here;
        let elements = (0..length).map(|element| {
            (self.here.index, self.here.pack_index) = (saved.index, Some(element));
            read(self)
        });
        let elements = elements.collect();
        (self.here.index, self.here.pack_index) = (end, saved.pack_index);
        elements
    }

    /// Items with commas between them, up to a closing bracket that is left unread.
    pub(super) fn list<T>(
        &mut self,
        close: &str,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.sees(close) {
            match self.expansion_ahead(false) {
                Some((length, end)) => items.extend(self.expand_pack(length, end, &mut read)?),
                None => items.push(read(self)?),
            }
            if !self.eat(",") {
                break;
            }
            if close != "}" && self.sees(close) {
                return self.unexpected("something more after the comma");
            }
        }
        Ok(items)
    }

    pub(super) fn bind_parameters(
        &mut self,
        scope: ScopeId,
        parameters: &[Parameter],
        empty_pack: Option<Symbol>,
        mut entity: impl FnMut(&mut Self, &Parameter) -> Entity,
    ) {
        for group in parameters.chunk_by(|a, b| a.is_in_pack && b.is_in_pack && a.name == b.name) {
            let entities: Vec<Entity> = group
                .iter()
                .map(|parameter| entity(self, parameter))
                .collect();
            let bound = if group[0].is_in_pack {
                Entity::Pack(entities.into())
            } else {
                entities[0].clone()
            };
            self.bind(scope, group[0].name, bound);
        }
        if let Some(name) = empty_pack {
            self.bind(scope, name, Entity::Pack([].into()));
        }
    }
}
