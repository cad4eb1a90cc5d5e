#include "runtime/team/team.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <utility>

#include "runtime/context.hpp"
#include "widegrid/error.hpp"

namespace widegrid::runtime {
namespace {

enum class Fault : uint8_t { none, input, io, memory, lost, device, cancelled, other };

struct Status {
    Fault fault = Fault::none;
    bool has_notes = false;
};

std::pair<Fault, std::string> describe(const std::exception_ptr& failure) {
    if (!failure) return {};
    try {
        std::rethrow_exception(failure);
    } catch (const InputError& error) {
        return {Fault::input, error.what()};
    } catch (const IoError& error) {
        return {Fault::io, error.what()};
    } catch (const OutOfMemory& error) {
        return {Fault::memory, error.what()};
    } catch (const DeviceLost& error) {
        return {Fault::lost, error.what()};
    } catch (const DeviceError& error) {
        return {Fault::device, error.what()};
    } catch (const Cancelled& error) {
        return {Fault::cancelled, error.what()};
    } catch (const std::bad_alloc&) {
        return {Fault::memory, "out of host memory"};
    } catch (const std::exception& error) {
        return {Fault::other, error.what()};
    } catch (...) {
        return {Fault::other, "an exception of an unknown type"};
    }
}

std::exception_ptr error_of(Fault fault, const std::string& message) {
    switch (fault) {
        case Fault::input: return std::make_exception_ptr(InputError(message));
        case Fault::io: return std::make_exception_ptr(IoError(message));
        case Fault::memory: return std::make_exception_ptr(OutOfMemory(message));
        case Fault::lost: return std::make_exception_ptr(DeviceLost(message));
        case Fault::device: return std::make_exception_ptr(DeviceError(message));
        case Fault::cancelled: return std::make_exception_ptr(Cancelled());
        default: return std::make_exception_ptr(Error(message));
    }
}

}  // namespace

Team::Team(std::unique_ptr<Messenger> messenger)
    : messenger_(std::move(messenger)), seat_(messenger_->in_team()) {}

void Team::agree() {
    settle(nullptr);
}

void Team::together(const std::function<void()>& work) {
    std::exception_ptr failure;
    try {
        work();
    } catch (...) {
        failure = std::current_exception();
        if (failure == agreed_) throw;
    }
    settle(failure);
}

void Team::settle(const std::exception_ptr& failure) {
    if (!messenger_->any(failure || !notes_.empty())) return;
    const auto [fault, message] = describe(failure);
    const Status mine{fault, !notes_.empty()};
    std::vector<Status> all(size());
    messenger_->gather(std::as_bytes(std::span(&mine, 1)), std::as_writable_bytes(std::span(all)));

    const std::string own_notes = std::exchange(notes_, {});
    std::string notes;
    for (uint32_t sender = 0; sender < size(); ++sender) {
        if (all[sender].has_notes) notes += text_from(sender, own_notes);
    }
    const auto failed = [](const Status& status) { return status.fault != Fault::none; };
    const auto first = static_cast<uint32_t>(std::ranges::find_if(all, failed) - all.begin());
    const std::string cause = first < size() ? text_from(first, message) : "";
    for (size_t start = 0; rank() == 0 && on_note && start < notes.size();) {
        const size_t end = notes.find('\n', start);
        on_note(notes.substr(start, end - start));
        start = end + 1;
    }
    if (first == size()) return;
    // A mistake that every rank makes is no rank's in particular.
    const bool general = std::ranges::all_of(all, failed);
    agreed_ = general && cause == message
                  ? failure
                  : error_of(all[first].fault, general ? cause : fmt::format("on rank {}: {}", first, cause));
    std::rethrow_exception(agreed_);
}

std::string Team::text_from(uint32_t sender, std::string text) {
    uint64_t length = text.size();
    messenger_->broadcast(sender, std::as_writable_bytes(std::span(&length, 1)));
    text.resize(static_cast<size_t>(length));
    messenger_->broadcast(sender, std::as_writable_bytes(std::span(text)));
    return text;
}

std::string Team::from_first(const std::string& text) {
    agree();
    return text_from(0, text);
}

std::vector<Box> Team::gather(const Box& mine) {
    Shape numbers = mine.start;
    numbers.insert(numbers.end(), mine.shape.begin(), mine.shape.end());
    Shape all(numbers.size() * size());
    agree();
    messenger_->gather(std::as_bytes(std::span(numbers)), std::as_writable_bytes(std::span(all)));
    std::vector<Box> boxes;
    const auto axes = std::ssize(mine.shape);
    for (auto at = all.begin(); at != all.end(); at += 2 * axes)
        boxes.push_back({{at, at + axes}, {at + axes, at + (2 * axes)}});
    return boxes;
}

void Team::note(std::string_view line) {
    notes_.append(line).push_back('\n');
}

#ifndef __EMSCRIPTEN__
Team* team_of(const Device& device) {
    return device.context().team.get();
}
#endif

void on_every_rank(const Device& device, const std::function<void()>& work) {
    Team* team = team_of(device);
    team != nullptr ? team->together(work) : work();
}

void on_first_rank(const Device& device, const std::function<void()>& work) {
    on_every_rank(device, [&] {
        if (const Team* team = team_of(device); team == nullptr || team->rank() == 0) work();
    });
}

void refuse_team(const Device& device, std::string_view what) {
    if (team_of(device) != nullptr)
        throw InputError(fmt::format("{} is not distributed over MPI ranks; run it in one process", what));
}

}  // namespace widegrid::runtime
