#include <fmt/format.h>

#include <string>
#include <utility>

#include "lang/bounds.hpp"
#include "lang/parser.hpp"
#include "lang/source.hpp"

namespace widegrid::lang {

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
