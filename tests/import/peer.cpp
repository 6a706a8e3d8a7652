// Records a case's trace from an installed BehaviorTree.CPP 4.10, in the form that `wits tick --arguments` prints.
// It is not part of the build: link it with -lbehaviortree_cpp.
//
//   peer TREE.xml --ticks N [--tick-ms N] [--leaf NAME=SCRIPT]... [--enum NAME=N]...
//
// Time is real here, so give timed nodes durations that fall halfway between two ticks.
#include <cstdio>
#include <map>
#include <thread>

#include <behaviortree_cpp/bt_factory.h>

using BT::NodeStatus;

static std::map<std::string, std::string> scripts;

static NodeStatus answer(const std::string &name, const std::string &arguments) {
    std::string &script = scripts.try_emplace(name, "S").first->second;
    char letter = script[0];
    script = script.substr(1) + letter;
    std::printf("%s%s:%c ", name.c_str(), arguments.c_str(), letter);
    return letter == 'S' ? NodeStatus::SUCCESS : letter == 'F' ? NodeStatus::FAILURE : NodeStatus::RUNNING;
}

struct Leaf : BT::ActionNodeBase {
    using ActionNodeBase::ActionNodeBase;
    static BT::PortsList providedPorts() { return {}; }
    NodeStatus tick() override { return answer(registrationName(), ""); }
    void halt() override {
        std::printf("!%s ", registrationName().c_str());
        resetStatus();
    }
};

static std::string shown(bool value) {
    return value ? "true" : "false";
}
static std::string shown(int value) {
    return std::to_string(value);
}
static std::string shown(const std::string &value) {
    return value;
}
static std::string shown(double value) {
    char text[32];
    std::snprintf(text, sizeof text, "%g", value + 0.0);
    return text;
}

template <typename T> struct Show : Leaf {
    using Leaf::Leaf;
    static BT::PortsList providedPorts() { return {BT::InputPort<T>("value")}; }
    NodeStatus tick() override {
        return answer(registrationName(), "(value=" + shown(getInput<T>("value").value()) + ")");
    }
};

int main(int argc, char **argv) {
    BT::BehaviorTreeFactory factory;
    int ticks = 1, milliseconds = 0;
    for (int i = 2; i + 1 < argc; i += 2) {
        std::string option = argv[i], word = argv[i + 1];
        std::string name = word.substr(0, word.find('=')), value = word.substr(word.find('=') + 1);
        if (option == "--ticks") ticks = std::stoi(word);
        if (option == "--tick-ms") milliseconds = std::stoi(word);
        if (option == "--leaf") scripts[name] = value;
        if (option == "--enum") factory.registerScriptingEnum(name, std::stoi(value));
    }
    for (char name = 'A'; name <= 'Z'; name++) factory.registerNodeType<Leaf>(std::string(1, name));
    factory.registerNodeType<Show<bool>>("ShowBool");
    factory.registerNodeType<Show<int>>("ShowInt");
    factory.registerNodeType<Show<double>>("ShowFloat");
    factory.registerNodeType<Show<std::string>>("ShowText");
    // It is never destroyed, as that would halt it.
    BT::Tree *tree = nullptr;
    int status = 0;
    try {
        tree = new BT::Tree(factory.createTreeFromFile(argv[1]));
        auto start = std::chrono::steady_clock::now();
        for (int tick = 0; tick < ticks; tick++) {
            std::this_thread::sleep_until(start + std::chrono::milliseconds(milliseconds * tick));
            std::printf("=%c\n", "IRSFK"[static_cast<int>(tree->tickExactlyOnce())]);
        }
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        status = 1;
    }
    std::fflush(stdout);
    std::_Exit(status);
}
