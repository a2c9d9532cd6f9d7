//! The words of debug info that the checks mention.

#![expect(non_upper_case_globals, reason = "they are spelled as in IR")]

use irscore_ir::tables::debug_names::DEBUG_NAMES;

const fn value_of(word: &str) -> u64 {
    let mut row = 0;
    while !DEBUG_NAMES[row].0.as_bytes().eq_ignore_ascii_case(word.as_bytes()) {
        row += 1;
    }
    DEBUG_NAMES[row].1.value as u64
}

macro_rules! words {
    ($($word:ident)*) => { $(pub(crate) const $word: u64 = value_of(stringify!($word));)* };
}

words! {
    CSK_MD5 CSK_SHA1 CSK_SHA256

    DIFlagAllCallsDescribed DIFlagArtificial DIFlagLValueReference DIFlagRValueReference
    DIFlagReservedBit4 DIFlagStaticMember DIFlagTypePassByReference DIFlagTypePassByValue
    DIFlagVector DISPFlagDefinition Rational

    DW_ATE_boolean DW_ATE_signed DW_ATE_signed_char DW_ATE_signed_fixed DW_ATE_unsigned
    DW_ATE_unsigned_char DW_ATE_unsigned_fixed

    DW_LANG_Fortran77 DW_LANG_Fortran90 DW_LANG_Fortran95 DW_LANG_Fortran03 DW_LANG_Fortran08
    DW_LANG_Fortran18

    DW_MACINFO_define DW_MACINFO_start_file DW_MACINFO_undef

    DW_OP_abs DW_OP_and DW_OP_breg0 DW_OP_breg31 DW_OP_bregx DW_OP_consts DW_OP_constu DW_OP_deref
    DW_OP_deref_size DW_OP_dup DW_OP_eq DW_OP_lit0 DW_OP_mul DW_OP_ne DW_OP_neg DW_OP_not
    DW_OP_over DW_OP_plus DW_OP_plus_uconst DW_OP_push_object_address DW_OP_reg0 DW_OP_reg31
    DW_OP_regx DW_OP_rot DW_OP_shl DW_OP_stack_value DW_OP_swap DW_OP_xderef DW_OP_xor
    DW_OP_LLVM_arg DW_OP_LLVM_convert DW_OP_LLVM_entry_value DW_OP_LLVM_extract_bits_sext
    DW_OP_LLVM_extract_bits_zext DW_OP_LLVM_fragment DW_OP_LLVM_implicit_pointer
    DW_OP_LLVM_tag_offset

    DW_TAG_array_type DW_TAG_atomic_type DW_TAG_base_type DW_TAG_class_type DW_TAG_const_type
    DW_TAG_enumeration_type DW_TAG_friend DW_TAG_immutable_type DW_TAG_imported_declaration
    DW_TAG_imported_module DW_TAG_inheritance DW_TAG_member DW_TAG_namelist DW_TAG_pointer_type
    DW_TAG_ptr_to_member_type DW_TAG_reference_type DW_TAG_restrict_type
    DW_TAG_rvalue_reference_type DW_TAG_set_type DW_TAG_string_type DW_TAG_structure_type
    DW_TAG_subrange_type DW_TAG_template_alias DW_TAG_template_value_parameter DW_TAG_typedef
    DW_TAG_union_type DW_TAG_unspecified_type DW_TAG_variable DW_TAG_variant DW_TAG_variant_part
    DW_TAG_volatile_type DW_TAG_GNU_template_parameter_pack DW_TAG_GNU_template_template_param
    DW_TAG_LLVM_ptrauth_type
}
