// wgpu compiles a signed % to an instruction that Vulkan leaves undefined for negative operands.
fn wg_lang_remainder_i32(a: i32, b: i32) -> i32 {
    return select(a - a / b * b, 0, b == 0);
}
