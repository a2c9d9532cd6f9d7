//! The small enums that describe types, globals and metadata.

use crate::Span;

named_enum! {
    /// How much of a module is kept.
    #[derive(Default)]
    pub enum Level {
        /// What scores and analyses need. It cannot be printed, verified or edited.
        #[default]
        Summary = "summary",
        /// Everything that LLVM keeps.
        Full = "full",
    }
}

named_enum! {
    /// How a module is encoded.
    #[derive(Default)]
    pub enum Form {
        /// As in a `.ll` file.
        #[default]
        Text = "text",
        /// As in a `.bc` file.
        Bitcode = "bitcode",
    }
}

named_enum! {
    /// A floating-point format.
    pub enum FloatKind {
        Half = "half",
        BFloat = "bfloat",
        Float = "float",
        Double = "double",
        X86Fp80 = "x86_fp80",
        Fp128 = "fp128",
        PpcFp128 = "ppc_fp128",
    }
}

impl FloatKind {
    /// The width of a value.
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

named_enum! {
    /// What a global name stands for.
    pub enum GlobalKind {
        Function = "function",
        Variable = "variable",
        Alias = "alias",
        IFunc = "ifunc",
    }
}

named_enum! {
    /// How the linker treats a global.
    #[derive(Default)]
    pub enum Linkage {
        #[default]
        External = "external",
        ExternWeak = "extern_weak",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
    }
}

impl Linkage {
    /// Whether the global cannot be named from another module.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }
}

named_enum! {
    /// Something optional that a global spells out, other than its [`Linkage`].
    pub enum Property {
        DsoLocal = "dso_local",
        /// `hidden` or `protected`.
        Visibility = "visibility",
        /// `dllimport` or `dllexport`.
        DllStorage = "dll_storage",
        ThreadLocal = "thread_local",
        UnnamedAddr = "unnamed_addr",
        LocalUnnamedAddr = "local_unnamed_addr",
        ExternallyInitialized = "externally_initialized",
        Constant = "constant",
        Section = "section",
        Partition = "partition",
        Comdat = "comdat",
        Align = "align",
        CodeModel = "code_model",
        /// `no_sanitize_address` and its kin.
        Sanitizer = "sanitizer",
        /// A calling convention.
        CallingConvention = "cc",
        Gc = "gc",
        Prefix = "prefix",
        Prologue = "prologue",
        Personality = "personality",
    }
}

enum_set! {
    /// A set of [`Property`] values.
    pub struct Properties(u32) of Property;
}

named_enum! {
    /// What a [`Directive`] is.
    pub enum DirectiveKind {
        SourceFilename = "source_filename",
        DataLayout = "target datalayout",
        Triple = "target triple",
        ModuleAsm = "module asm",
        /// A named type's definition.
        Type = "type",
        Comdat = "comdat",
        AttributeGroup = "attributes",
    }
}

/// A top-level entity that is neither a global nor metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Directive {
    kind: DirectiveKind,
    span: Span,
}

impl Directive {
    #[doc(hidden)]
    pub fn new(kind: DirectiveKind, span: Span) -> Self {
        Self { kind, span }
    }

    /// What it is.
    pub fn kind(self) -> DirectiveKind {
        self.kind
    }

    /// All of its text.
    pub fn span(self) -> Span {
        self.span
    }
}

named_enum! {
    /// What a metadata node is.
    pub enum NodeKind {
        /// A plain list: `!{...}`.
        Tuple = "tuple",
        Location = "DILocation",
        Expression = "DIExpression",
        ArgList = "DIArgList",
        AssignId = "DIAssignID",
        BasicType = "DIBasicType",
        CommonBlock = "DICommonBlock",
        CompileUnit = "DICompileUnit",
        CompositeType = "DICompositeType",
        DerivedType = "DIDerivedType",
        Enumerator = "DIEnumerator",
        File = "DIFile",
        FixedPointType = "DIFixedPointType",
        GenericSubrange = "DIGenericSubrange",
        GlobalVariable = "DIGlobalVariable",
        GlobalVariableExpression = "DIGlobalVariableExpression",
        ImportedEntity = "DIImportedEntity",
        Label = "DILabel",
        LexicalBlock = "DILexicalBlock",
        LexicalBlockFile = "DILexicalBlockFile",
        LocalVariable = "DILocalVariable",
        Macro = "DIMacro",
        MacroFile = "DIMacroFile",
        Module = "DIModule",
        Namespace = "DINamespace",
        ObjCProperty = "DIObjCProperty",
        StringType = "DIStringType",
        Subprogram = "DISubprogram",
        Subrange = "DISubrange",
        SubrangeType = "DISubrangeType",
        SubroutineType = "DISubroutineType",
        TemplateTypeParameter = "DITemplateTypeParameter",
        TemplateValueParameter = "DITemplateValueParameter",
        Generic = "GenericDINode",
        /// Debug info of a kind that no modelled release has.
        Unknown = "unknown",
    }
}
