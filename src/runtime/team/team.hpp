// Several processes that make the same calls on arrays that are split between them.
//
// Ranks stay in step by *agreeing*: each says whether it has failed, and if one has, all throw its error.
// Every exchange starts with an agreement and cannot fail after it, so a rank that fails owes its peers just
// one.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "runtime/team/messenger.hpp"
#include "widegrid/array.hpp"

namespace widegrid::runtime {

/// What a rank's halos have cost so far.
struct HaloStats {
    uint64_t exchanges = 0;
    uint64_t bytes_received = 0;
    double seconds_waited = 0;  ///< For messages, once all work that needs none was queued.
};

class Team {
public:
    explicit Team(std::unique_ptr<Messenger> messenger);

    [[nodiscard]] uint32_t rank() const { return seat_.rank; }
    [[nodiscard]] uint32_t size() const { return seat_.size; }
    [[nodiscard]] Messenger& messenger() const { return *messenger_; }

    /// Throws if another rank has failed.
    void agree();
    /// Runs `work`, which may hold agreements of its own. If it throws on any rank, this throws on all.
    void together(const std::function<void()>& work);

    /// These agree first.
    template <class T>
        requires std::is_trivially_copyable_v<T>
    std::vector<T> gather(const T& mine) {
        agree();
        std::vector<T> all(size());
        messenger_->gather(std::as_bytes(std::span(&mine, 1)), std::as_writable_bytes(std::span(all)));
        return all;
    }
    std::vector<Box> gather(const Box& mine);  ///< All have as many axes, and at least one.
    std::string from_first(const std::string& text);

    /// Passes a note to the first rank, at the next agreement.
    void note(std::string_view line);

    /// This rank's own device, and where the first rank's notes go. Both are set by open_device.
    std::optional<Device> local;
    std::function<void(const std::string&)> on_note;
    HaloStats halos;

private:
    void settle(const std::exception_ptr& failure);
    std::string text_from(uint32_t sender, std::string text);

    std::unique_ptr<Messenger> messenger_;
    Seat seat_;
    std::string notes_;
    std::exception_ptr agreed_;  // The last error that all ranks threw.
};

/// A device whose arrays are split. Each rank opens an adapter by its seat on its host.
Device open_device(const std::shared_ptr<Team>& team, DeviceOptions options);

#ifdef __EMSCRIPTEN__
constexpr Team* team_of(const Device& /*device*/) {
    return nullptr;  // So that a page downloads none of this.
}
#else
/// Null for a device of one process.
Team* team_of(const Device& device);
#endif

// These serve devices of both kinds.

/// The device that does this process's work.
inline Device working_device(const Device& device) {
    const Team* team = team_of(device);
    return team != nullptr ? *team->local : device;
}

/// Runs `work` on every rank, or on the first alone. Its errors are thrown on all.
void on_every_rank(const Device& device, const std::function<void()>& work);
void on_first_rank(const Device& device, const std::function<void()>& work);

/// Throws InputError, which names `what`, if the device is a team's.
void refuse_team(const Device& device, std::string_view what);

}  // namespace widegrid::runtime
