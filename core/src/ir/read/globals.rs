//! Variables, aliases, ifuncs and function headers.

use super::BodySource;
use super::Reader;
use super::attributes::Place;
use crate::ir::{
    ConstantProperty, DllStorage, Function, GlobalId, GlobalKind, Intrinsic, Linkage, Name, Op, Properties, Sanitizer,
    StringProperty, Type, UnnamedAddr, Value,
};
use crate::prelude::*;
use crate::support::{TlsModel, Visibility};

impl Reader<'_, '_> {
    /// The keywords that come before any global, and whether a linkage was among them.
    fn leading_properties(&mut self) -> Result<(Properties, bool)> {
        let linkage = self.keyword(Linkage::from_word);
        let mut properties = Properties { linkage: linkage.unwrap_or_default(), ..Properties::default() };
        properties.dso_local = !self.eat_word("dso_preemptable") && self.eat_word("dso_local");
        properties.visibility = self.keyword(Visibility::from_word).unwrap_or_default();
        properties.dll = self.keyword(DllStorage::from_word);
        if self.eat_word("thread_local") {
            let model =
                |reader: &mut Self| reader.expect_keyword(TlsModel::from_word, "a TLS model such as `localexec`");
            properties.tls =
                Some(if self.peek() == b'(' { self.parenthesised(model)? } else { TlsModel::GeneralDynamic });
        }
        properties.unnamed_addr = self.keyword(UnnamedAddr::from_word);
        Ok((properties, linkage.is_some()))
    }

    /// Reads one of the clauses that can follow the global called `name`, if one comes next.
    fn trailing_property(&mut self, name: Name, properties: &mut Properties) -> Result<bool> {
        if let Some(property) = self.keyword(StringProperty::from_word) {
            properties.strings.push((property, self.interned_string()?));
        } else if let Some(property) = self.keyword(ConstantProperty::from_word) {
            properties.constants.push((property, self.typed_constant()?));
        } else if let Some(sanitizer) = self.keyword(Sanitizer::from_word) {
            properties.sanitizers.push(sanitizer);
        } else if self.eat_word("align") {
            properties.align = Some(self.alignment()?);
        } else if self.eat_word("comdat") {
            let named = self.peek() == b'(';
            properties.comdat = Some(if named { self.parenthesised(|reader| reader.module_name(b'$'))? } else { name });
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Claims `name`, so that the definition can refer to itself.
    fn define_global(&mut self, name: Name, space: u32, position: u32) -> Result<GlobalId> {
        let ty = self.module.types.pointer(space);
        let id = self.module.mention_global(name, ty, position);
        let global = &self.module.globals[id];
        if !matches!(global.kind, GlobalKind::Pending) {
            let error =
                Diagnostic::new(Code::Redefined, format_args!("`@{}` is defined twice", self.module.global_name(id)));
            return Err(error.at(position).also(global.position, "first defined"));
        }
        let used_as = self.module.constant_type(global.address);
        if used_as != ty {
            return Err(self.mismatch(global.position, ty, used_as).also(position, "defined"));
        }
        self.module.globals[id].position = position;
        self.module.order.push(id);
        Ok(id)
    }

    fn finish_global(&mut self, id: GlobalId, kind: GlobalKind, value_type: Type, properties: Properties) {
        let global = &mut self.module.globals[id];
        global.kind = kind;
        global.value_type = value_type;
        global.properties = properties;
    }

    /// `@name = ...`
    pub fn global_definition(&mut self) -> Result {
        let position = self.position();
        let name = self.module_name(b'@')?;
        self.expect(b'=')?;
        let (mut properties, has_linkage) = self.leading_properties()?;
        let is_ifunc = self.eat_word("ifunc");
        let (id, kind, ty) = if is_ifunc || self.eat_word("alias") {
            let ty = self.ty()?;
            self.expect(b',')?;
            let target = self.aliasee()?;
            let space = self.module.types.address_space(self.module.constant_type(target));
            let Some(space) = space else { bail!(TypeMismatch, position, "an alias or ifunc must name a pointer") };
            let kind = if is_ifunc { GlobalKind::IFunc(target) } else { GlobalKind::Alias(target) };
            (self.define_global(name, space, position)?, kind, ty)
        } else {
            let space = self.address_space()?.unwrap_or(0);
            let id = self.define_global(name, space, position)?;
            let externally_initialized = self.eat_word("externally_initialized");
            let constant = self.eat_word("constant");
            if !constant && !self.eat_word("global") {
                return Err(self.expected("`global` or `constant`"));
            }
            let ty = self.ty()?;
            let valid = self.module.types.is_value(ty) && ty != Type::TOKEN;
            ensure!(valid, Invalid, position, "a variable cannot have the type `{}`", self.module.show(ty));
            let is_declaration = has_linkage && matches!(properties.linkage, Linkage::External | Linkage::ExternWeak);
            let initializer = if is_declaration { None } else { Some(self.constant(ty)?) };
            (id, GlobalKind::Variable { constant, externally_initialized, initializer }, ty)
        };
        while self.eat(b',') {
            if self.at_metadata_name() {
                properties.attachments.push(self.attachment()?);
            } else if !self.trailing_property(name, &mut properties)? {
                return Err(self.expected("`align`, `section`, `comdat` or metadata"));
            }
        }
        properties.attrs = self.attributes(Place::Function)?;
        self.finish_global(id, kind, ty, properties);
        Ok(())
    }

    /// A typed constant, or an expression, whose type is left out here.
    fn aliasee(&mut self) -> Result<Value> {
        let position = self.position();
        match self.keyword(Op::from_word) {
            Some(op) => self.nested(|reader| reader.expression(op, position)),
            None => self.typed_constant(),
        }
    }

    /// `define ...` or `declare ...`. The body is skipped.
    pub fn function(&mut self) -> Result {
        let has_body = !self.eat_word("declare") && self.eat_word("define");
        let mut attachments = Vec::new();
        while self.at_metadata_name() {
            attachments.push(self.attachment()?);
        }
        let (mut properties, _) = self.leading_properties()?;
        let mut function = Function::default();
        function.attrs.convention = self.calling_convention()?;
        function.attrs.result = self.attributes(Place::Value)?;
        let result = self.type_or_void()?;
        let position = self.position();
        let valid = self.module.types.is_value(result) || result == Type::VOID;
        ensure!(valid, Invalid, position, "a function cannot return `{}`", self.module.show(result));
        let name = self.module_name(b'@')?;
        function.intrinsic = Intrinsic::from_name(&self.module.names[name]);
        let mut params = Vec::new();
        let variadic = self.parameter_list(|reader| {
            let (ty, attrs) = reader.attributed_type(false)?;
            let position = reader.position();
            let name = if reader.peek() == b'%' { Some(reader.local_name(1)?) } else { None };
            params.push(ty);
            function.attrs.params.push(attrs);
            function.params.push((name, position));
            Ok(())
        })?;
        properties.unnamed_addr = self.keyword(UnnamedAddr::from_word);
        let space = self.address_space()?.unwrap_or(self.module.types.data_layout.program_space);
        let id = self.define_global(name, space, position)?;
        let mut attributes = Vec::new();
        loop {
            let set = self.attributes(Place::Function)?;
            attributes.extend_from_slice(&self.module.attr_sets[set]);
            if !self.trailing_property(name, &mut properties)? {
                break;
            }
        }
        function.attrs.function = self.module.attr_sets.intern_slice(&attributes);
        if has_body {
            while self.at_metadata_name() {
                attachments.push(self.attachment()?);
            }
            function.body = Some(BodySource::Text(self.position()));
            self.skip_brackets(b'{', b'}')?;
        }
        properties.attachments = attachments;
        let ty = self.module.types.function(result, &params, variadic);
        self.finish_global(id, GlobalKind::Function(Box::new(function)), ty, properties);
        Ok(())
    }
}
