#include <fmt/format.h>

#include <array>
#include <utility>

#include "lang/bounds.hpp"
#include "lang/parser.hpp"
#include "lang/source.hpp"
#include "layout/suggest.hpp"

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
        fail(global.formals[most].span, fmt::format("a {} has at most {}", owner, count_of(most, noun)));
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
        expected("'fn', 'const', 'struct' or 'alias'", at("let") ? "at module scope, write 'const'" : "");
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

Block Parser::block(Block* continuing) {
    skip_attributes();
    const Span open = peek().span;
    if (!accept("{")) expected("'{'");
    if (++block_depth_ > max_block_nesting) {
        fail(open, fmt::format("blocks nest at most {} deep", max_block_nesting),
             "move the inner part to a helper");
    }
    Block list;
    while (!at("}")) {
        if (peek().kind == Token::Kind::end) fail(open, "this '{' is never closed");
        if (continuing != nullptr && accept("continuing")) {
            *continuing = block();
            break;
        }
        if (!accept(";")) list.push_back(statement());
    }
    expect("}");
    --block_depth_;
    return list;
}

Stmt Parser::statement() {
    skip_attributes();
    const Span start = peek().span;
    if (at("{")) return {.span = start, .body = block()};
    if (at("if")) return branch();
    if (at("switch")) return choice();
    if (at("for") || at("while") || at("loop")) return loop();
    if (dialect_ == Dialect::shader && accept("discard")) return {.span = start};
    if (at("discard")) fail(start, "a kernel cannot discard", "'return;' ends the work on this cell");
    Stmt result;
    if (accept("return")) {
        result.kind = Stmt::Kind::finish;
        if (!at(";") && !at("}")) result.value = expression();
    } else if (accept("continue")) {
        result.kind = Stmt::Kind::next;
    } else if (accept("break")) {
        result.kind = Stmt::Kind::leave;
        if (accept("if")) result.value = expression();
    } else if (accept("const_assert")) {
        result.kind = Stmt::Kind::assertion;
        result.value = expression();
    } else {
        result = simple_statement();
    }
    result.span = since(start);
    expect(";");
    return result;
}

Stmt Parser::simple_statement() {
    if (at("let") || at("var") || at("const")) return declaration();
    const Span start = peek().span;
    Stmt result{.kind = Stmt::Kind::assign};
    if (!accept("_")) result.target = unary();
    if (result.target && (at("++") || at("--"))) {
        result.kind = Stmt::Kind::increment;
        result.op = at("++") ? Op::add : Op::subtract;
        result.value = {.span = take().span,
                        .literal = {scalar_type(Base::abstract_int), Constant({Number{1}})}};
    } else if (result.target && result.target->kind == Expr::Kind::call && !at("=")) {
        result.kind = Stmt::Kind::call;
        result.value = std::exchange(result.target, std::nullopt);
    } else {
        for (int i = 0; result.target && i <= static_cast<int>(Op::bit_xor); ++i) {
            if (at(std::string(to_string(static_cast<Op>(i))) + '=')) result.op = static_cast<Op>(i);
        }
        if (!result.op && !at("=")) {
            expected("an assignment",
                     peek().kind == Token::Kind::word ? "declare a name with 'let' or 'var'" : "");
        }
        take();
        result.value = expression();
    }
    result.span = since(start);
    return result;
}

Stmt Parser::declaration() {
    const Token word = take();
    Stmt result{.kind = word.text == "let" ? Stmt::Kind::let : Stmt::Kind::constant};
    if (word.text == "var") {
        result.kind = Stmt::Kind::var;
        if (accept("<")) {
            expect("function");
            expect(">");
        }
    }
    result.name = identifier("a name").text;
    if (accept(":")) result.type = type();
    if (at("=") || result.kind != Stmt::Kind::var || !result.type) {
        expect("=");
        result.value = expression();
    }
    result.span = since(word.span);
    return result;
}

Stmt Parser::branch() {
    Stmt result{.kind = Stmt::Kind::branch};
    do {
        const Span start = peek().span;
        Clause clause{.otherwise = !accept("if")};
        if (!clause.otherwise) clause.tests.push_back(expression());
        clause.span = clause.otherwise ? start : since(start);
        clause.body = block();
        result.clauses.push_back(std::move(clause));
    } while (!result.clauses.back().otherwise && accept("else"));
    result.span = result.clauses.front().span;
    return result;
}

Stmt Parser::choice() {
    const Span start = take().span;
    Stmt result{.kind = Stmt::Kind::choice, .value = expression()};
    result.span = since(start);
    skip_attributes();
    expect("{");
    int defaults = 0;
    while (!accept("}")) {
        Clause clause{.span = peek().span};
        if (!at("default") && !accept("case")) expected("'case' or 'default'");
        do {
            if (at(":") || at("{")) break;
            if (accept("default")) {
                clause.otherwise = true;
                ++defaults;
            } else {
                clause.tests.push_back(expression());
            }
        } while (accept(","));
        if (clause.tests.empty() && !clause.otherwise) expected("a value");
        clause.span = since(clause.span);
        accept(":");
        clause.body = block();
        result.clauses.push_back(std::move(clause));
    }
    if (defaults != 1)
        fail(result.span, "a switch needs exactly one 'default'", "an empty one is written default: {}");
    return result;
}

Stmt Parser::loop() {
    const Token word = take();
    Stmt result{.kind = Stmt::Kind::loop, .is_for = word.text == "for"};
    if (result.is_for) {
        expect("(");
        if (!at(";")) result.start.push_back(simple_statement());
        expect(";");
        if (!at(";")) result.value = expression();
        expect(";");
        if (at("let") || at("var") || at("const")) expected("an assignment");
        if (!at(")")) result.continuing.push_back(simple_statement());
        expect(")");
    } else if (word.text == "while") {
        result.value = expression();
    }
    result.span = since(word.span);
    result.body = block(word.text == "loop" ? &result.continuing : nullptr);
    return result;
}

}  // namespace widegrid::lang
