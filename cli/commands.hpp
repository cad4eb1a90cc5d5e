// The subcommands, and the command line of each as it was typed. Each returns the exit status, or throws.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace widegrid::cli {

/// What every subcommand accepts.
struct CommonFlags {
    std::string limits = "native";
    std::vector<std::string> limit;
    std::string storage = "auto";
    std::optional<std::string> memory;
    std::optional<std::string> host_memory;
    std::string scratch;
    std::string adapter;
    bool mpi = false;
    bool json = false;
    bool quiet = false;
};

/// A kernel file and how to call it.
struct CallFlags {
    std::string kernel;
    std::vector<std::string> arguments;
    std::vector<std::string> boundaries;
    std::optional<std::string> steps;
    std::optional<std::string> until;
    std::optional<std::string> every;
    std::string first_step = "0";
    std::optional<std::string> schedule;
};

struct RunFlags {
    CallFlags call;
    std::vector<std::string> shapes;
    std::vector<std::string> outputs;
    std::string tune = "auto";
    std::optional<std::string> checkpoint;
    std::optional<std::string> checkpoint_every;
};

struct CheckFlags {
    CallFlags call;
    bool emit = false;
};

struct PlanFlags {
    CallFlags call;
    std::string shape;
    std::string type = "f32";
};

struct InfoFlags {
    std::string file;
};

struct ConvertFlags {
    std::string input;
    std::string output;
    std::optional<std::string> type;
};

struct BenchFlags {
    std::vector<std::string> groups;
    std::optional<std::string> schedule;
    std::string repeats = "5";
    bool small = false;
    bool tune = false;
};

int run_command(const CommonFlags& common, const RunFlags& flags);
int check_command(const CommonFlags& common, const CheckFlags& flags);
int plan_command(const CommonFlags& common, const PlanFlags& flags);
int info_command(const CommonFlags& common, const InfoFlags& flags);
int convert_command(const CommonFlags& common, const ConvertFlags& flags);
int devices_command(const CommonFlags& common);
int bench_command(const CommonFlags& common, const BenchFlags& flags);

}  // namespace widegrid::cli
