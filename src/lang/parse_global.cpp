// Declarations at module scope, and attributes.
#include <fmt/format.h>

#include <array>
#include <utility>

#include "lang/bounds.hpp"
#include "lang/parser.hpp"
#include "lang/source.hpp"
#include "layout/suggest.hpp"
#include "layout/text.hpp"

namespace widegrid::lang {
namespace {

constexpr const char* kernel_example =
    "a kernel takes its arrays as parameters: @kernel fn blur(a: in<f32>, b: out<f32>) { ... }";

[[noreturn]] void refuse_attribute(const Attribute& attribute) {
    const std::string_view name = attribute.name;
    if (name == "group" || name == "binding")
        fail(attribute.span, "a kernel file has no bindings", kernel_example);
    if (name == "compute" || name == "workgroup_size" || name == "vertex" || name == "fragment") {
        fail(attribute.span, fmt::format("a kernel file has no @{}", name),
             "mark the function @kernel and write what happens to one cell; widegrid chooses the workgroups");
    }
    if (name == "builtin")
        fail(attribute.span, "a kernel file has no @builtin", "index() gives the cell's coordinates");
    const std::array<std::string, 3> known{"kernel", "const", "boundary"};
    for (const std::string& other : known) {
        if (name != other) continue;
        fail(attribute.span,
             fmt::format("@{} belongs on {}", name,
                         name == "kernel" ? "a function" : "a parameter of a @kernel function"));
    }
    fail(attribute.span, fmt::format("unknown attribute '{}'{}", name, did_you_mean(name, known)));
}

void check_count(const Global& global, uint32_t most, std::string_view owner, std::string_view noun) {
    if (global.formals.size() > most) {
        fail(global.formals[most].span, fmt::format("a {} has at most {}", owner, counted(most, noun)));
    }
}

}  // namespace

File Parser::file() {
    File result;
    while (peek().kind != Token::Kind::end) {
        if (accept("enable") || accept("requires")) {
            while (peek().kind == Token::Kind::word) {
                take();
                if (!accept(",")) break;
            }
            expect(";");
        } else if (accept("diagnostic")) {
            std::vector<Expr> ignored;
            expect("(");
            arguments(ignored, ")");
            expect(";");
        } else if (!accept(";")) {
            result.globals.push_back(global());
        }
    }
    return result;
}

std::vector<Attribute> Parser::attributes() {
    if (at("[") && peek(1).text == "[") {
        fail({peek().span.begin, peek(1).span.end}, old_attribute_syntax,
             fmt::format("no bindings are needed; {}", kernel_example));
    }
    std::vector<Attribute> list;
    while (at("@")) {
        const Span start = take().span;
        if (peek().kind != Token::Kind::word) expected("an attribute's name");
        Attribute attribute{.name = take().text};
        if (accept("(")) arguments(attribute.arguments, ")");
        attribute.span = since(start);
        // These change nothing in a kernel: widegrid chooses the layout of structs.
        const std::string_view name = attribute.name;
        if (dialect_ == Dialect::kernel && name != "diagnostic" && name != "must_use" && name != "align" &&
            name != "size") {
            list.push_back(std::move(attribute));
        }
    }
    return list;
}

void Parser::skip_attributes() {
    for (const Attribute& attribute : attributes()) refuse_attribute(attribute);
}

Global Parser::global() {
    const std::vector<Attribute> marks = attributes();
    if (at("fn")) return function(marks);
    if (!marks.empty()) refuse_attribute(marks.front());
    const Span start = peek().span;
    if (dialect_ == Dialect::shader && (at("var") || at("override"))) return variable();
    if (at("var")) {
        fail(start, "a kernel file has no module-scope variables",
             "use 'const' for a fixed value, a parameter of the @kernel function for data, or 'var' inside a "
             "function");
    }
    if (at("override"))
        fail(start, "a kernel file has no overrides", "give the @kernel function a @const parameter");
    if (at("const") || at("const_assert")) {
        Stmt line = statement();
        return {.kind = line.kind == Stmt::Kind::constant ? Global::Kind::constant : Global::Kind::assertion,
                .name = line.name,
                .span = line.span,
                .type = std::move(line.type),
                .value = std::move(line.value)};
    }
    if (!at("alias") && !at("struct")) {
        const bool is_path = tokens_.size() > 1 && tokens_[tokens_.size() - 2].text == "wgsl";
        expected("'fn', 'const', 'struct' or 'alias'", at("let") ? "at module scope, write 'const'"
                                                       : is_path ? "give the file's text, not its name"
                                                                 : "");
    }
    const bool alias = take().text == "alias";
    const Token name = identifier("a name");
    Global result{
        .kind = alias ? Global::Kind::alias : Global::Kind::record, .name = name.text, .span = name.span};
    if (alias) {
        expect("=");
        result.type = type();
        expect(";");
        return result;
    }
    expect("{");
    do {
        if (at("}") && !result.formals.empty()) break;
        skip_attributes();
        const Token field = identifier("a field's name");
        expect(":");
        result.formals.push_back({.name = field.text, .span = field.span, .type = type()});
    } while (accept(","));
    if (at(";")) expected("',' or '}'", "a struct's fields are separated by commas");
    expect("}");
    check_count(result, max_struct_fields, "struct", "field");
    return result;
}

Global Parser::variable() {
    take();
    if (accept("<")) {
        while (peek().kind == Token::Kind::word || at(",")) take();
        expect(">");
    }
    const Token name = identifier("a name");
    Global result{.kind = Global::Kind::variable, .name = name.text, .span = name.span};
    if (accept(":")) result.type = type();
    if (accept("=")) result.value = expression();
    expect(";");
    return result;
}

Global Parser::function(const std::vector<Attribute>& marks) {
    for (const Attribute& mark : marks) {
        if (mark.name != "kernel") refuse_attribute(mark);
        if (!mark.arguments.empty()) fail(mark.span, "@kernel takes no arguments");
    }
    expect("fn");
    const Token name = identifier("the function's name");
    Global result{.kind = marks.empty() ? Global::Kind::helper : Global::Kind::kernel,
                  .name = name.text,
                  .span = name.span};
    expect("(");
    while (!at(")")) {
        result.formals.push_back(formal());
        if (!accept(",")) break;
    }
    expect(")");
    check_count(result, max_function_parameters, "function", "parameter");
    if (accept("->")) {
        skip_attributes();
        result.type = type();
    }
    result.body = block();
    return result;
}

Formal Parser::formal() {
    Formal result{.attributes = attributes()};
    for (const Attribute& attribute : result.attributes) {
        if (attribute.name != "const" && attribute.name != "boundary") refuse_attribute(attribute);
    }
    const Token name = identifier("a parameter's name");
    result.name = name.text;
    result.span = name.span;
    expect(":");
    result.type = type();
    // Without brackets, these two may be the user's own types.
    const Access access = dialect_ == Dialect::kernel ? find_access(result.type.text) : Access::none;
    if (access != Access::none && !(is_lookup(access) && result.type.operands.empty())) {
        if (result.type.operands.size() != 1) {
            fail(result.type.span,
                 fmt::format("'{0}' takes the type of a cell, as in {0}<f32>", result.type.text));
        }
        result.access = access;
        Expr cell = std::move(result.type.operands.front());
        result.type = std::move(cell);
    }
    if (accept("=")) result.default_value = expression();
    return result;
}

}  // namespace widegrid::lang
