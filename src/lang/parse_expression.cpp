#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "lang/bounds.hpp"
#include "lang/names.hpp"
#include "lang/parser.hpp"
#include "lang/source.hpp"

namespace widegrid::lang {
namespace {

Expr wrap(Expr::Kind kind, Expr inner) {
    Expr outer{.kind = kind, .span = inner.span};
    outer.operands.push_back(std::move(inner));
    return outer;
}

}  // namespace

const Token& Parser::peek(size_t ahead) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

Token Parser::take() {
    const Token token = peek();
    end_ = token.span.end;
    ++next_;
    return token;
}

bool Parser::accept(std::string_view text) {
    if (!at(text)) return false;
    take();
    return true;
}

void Parser::expect(std::string_view text) {
    if (accept(text)) return;
    if (text == ">" && peek().text.starts_with('>')) {
        // The lexer joined this bracket to what follows it, as in `array<vec2<f32>>`.
        tokens_[next_].text.remove_prefix(1);
        end_ = ++tokens_[next_].span.begin;
        return;
    }
    if (text == ";") fail({end_, end_}, "expected ';'");
    expected(fmt::format("'{}'", text));
}

void Parser::expected(std::string_view what, std::string help) const {
    const std::string found =
        peek().kind == Token::Kind::end ? "the end of the file" : fmt::format("'{}'", peek().text);
    fail(peek().span, fmt::format("expected {}, found {}", what, found), std::move(help));
}

Token Parser::identifier(std::string_view what) {
    if (peek().kind != Token::Kind::word || is_keyword(peek().text) || at("_")) expected(what);
    return take();
}

std::optional<Op> Parser::operator_at(Op first, Op last) const {
    if (peek().kind != Token::Kind::symbol) return std::nullopt;
    for (auto i = static_cast<int>(first); i <= static_cast<int>(last); ++i) {
        if (at(to_string(static_cast<Op>(i)))) return static_cast<Op>(i);
    }
    return std::nullopt;
}

void Parser::nest() {
    if (++expression_depth_ > max_expression_nesting) {
        fail(peek().span, fmt::format("expressions nest at most {} deep", max_expression_nesting),
             "name the inner parts with 'let'");
    }
}

Expr Parser::type() {
    const Token name = identifier("a type");
    Expr result{.kind = Expr::Kind::name, .span = name.span, .text = name.text};
    if (!accept("<")) return result;
    nest();
    do {
        if (peek().text.starts_with('>') && !result.operands.empty()) break;
        if (peek().kind == Token::Kind::word && peek(1).text == "<") {
            result.operands.push_back(type());
        } else {
            // A '>>' here closes two lists, so it is not a shift.
            result.operands.push_back(chain(product(), Op::add, Op::shift_left, &Parser::product, true));
        }
    } while (accept(","));
    expect(">");
    --expression_depth_;
    result.span = since(name.span);
    return result;
}

Expr Parser::chain(Expr first, Op low, Op high, Expr (Parser::*operand)(), bool repeats) {
    std::optional<Op> op = operator_at(low, high);
    if (!op) return first;
    Expr result = wrap(Expr::Kind::chain, std::move(first));
    for (; op; op = repeats ? operator_at(low, high) : std::nullopt) {
        take();
        result.ops.push_back(*op);
        result.operands.push_back((this->*operand)());
    }
    result.span = since(result.span);
    return result;
}

// WGSL has no precedence between bitwise, shift and other operators, nor between && and ||.
Expr Parser::expression() {
    Expr result = unary();
    if (const auto bitwise = operator_at(Op::bit_and, Op::bit_xor)) {
        result = chain(std::move(result), *bitwise, *bitwise, &Parser::unary, true);
    } else {
        result =
            chain(shifted_from(std::move(result)), Op::equal, Op::greater_equal, &Parser::shifted, false);
        if (const auto logical = operator_at(Op::logical_and, Op::logical_or)) {
            result = chain(std::move(result), *logical, *logical, &Parser::comparison, true);
        }
    }
    if (operator_at(Op::multiply, Op::logical_or)) {
        fail(peek().span,
             fmt::format("'{}' after '{}' needs parentheses", peek().text, to_string(result.ops.back())),
             "WGSL gives these operators no order; put parentheses around the part that comes first");
    }
    return result;
}

Expr Parser::comparison() {
    return chain(shifted(), Op::equal, Op::greater_equal, &Parser::shifted, false);
}

Expr Parser::shifted() {
    return shifted_from(unary());
}

Expr Parser::shifted_from(Expr first) {
    if (operator_at(Op::shift_left, Op::shift_right)) {
        return chain(std::move(first), Op::shift_left, Op::shift_right, &Parser::unary, false);
    }
    Expr term = chain(std::move(first), Op::multiply, Op::remainder, &Parser::unary, true);
    return chain(std::move(term), Op::add, Op::subtract, &Parser::product, true);
}

Expr Parser::product() {
    return chain(unary(), Op::multiply, Op::remainder, &Parser::unary, true);
}

Expr Parser::unary() {
    const uint32_t depth = expression_depth_;
    const Span start = peek().span;
    nest();
    Expr result;
    if (const auto op = operator_at(Op::negate, Op::dereference)) {
        take();
        result = wrap(Expr::Kind::unary, unary());
        result.ops.push_back(*op);
    } else {
        result = primary();
        while (at("[") || at(".")) {
            result.span = since(start);
            if (result.kind == Expr::Kind::index || result.kind == Expr::Kind::member) nest();
            if (accept(".")) {
                result = wrap(Expr::Kind::member, std::move(result));
                result.text = identifier("a field's name").text;
                if (at("(")) {
                    result.span = since(start);
                    take();
                    nest();
                    result = wrap(Expr::Kind::call, std::move(result));
                    arguments(result.operands, ")");
                }
            } else {
                take();
                if (at("]")) expected("an index");
                result = wrap(Expr::Kind::index, std::move(result));
                arguments(result.operands, "]");
            }
        }
    }
    result.span = since(start);
    expression_depth_ = depth;
    return result;
}

Expr Parser::primary() {
    const Token first = peek();
    if (first.kind == Token::Kind::number || at("true") || at("false")) {
        take();
        const auto [base, number] = first.kind == Token::Kind::number
                                        ? read_number(first)
                                        : std::pair{Base::boolean, Number::of_bool(first.text == "true")};
        return {.span = first.span, .text = first.text, .literal = {scalar_type(base), Constant({number})}};
    }
    if (accept("(")) {
        Expr group = wrap(Expr::Kind::group, expression());
        expect(")");
        return group;
    }
    if (at("+")) expected("an expression", "WGSL has no unary '+'; leave it out");
    if (at("[")) expected("an expression", "an array is written array(1, 2, 3)");
    // Elsewhere a '<' is a comparison.
    const bool templated = at("array") || at("bitcast") || generic_shape(first.text) != nullptr;
    Expr name =
        templated
            ? type()
            : Expr{.kind = Expr::Kind::name, .span = first.span, .text = identifier("an expression").text};
    if (!accept("(")) return name;
    Expr call = wrap(Expr::Kind::call, std::move(name));
    arguments(call.operands, ")");
    return call;
}

void Parser::arguments(std::vector<Expr>& list, std::string_view close) {
    while (!at(close)) {
        list.push_back(expression());
        if (!accept(",")) break;
    }
    expect(close);
}

}  // namespace widegrid::lang
