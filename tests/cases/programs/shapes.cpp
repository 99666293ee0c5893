#include "shapes.h"

#include <stdexcept>

extern "C" int square(int side);

namespace {
struct Square : Shape {
    int side;
    explicit Square(int side) : side(side) {}
    int area() const override { return square(side); }
};

const bool registered = [] {
    shapes()["small"] = std::make_unique<Square>(2);
    shapes()["large"] = std::make_unique<Square>(9);
    return true;
}();
} // namespace

std::map<std::string, std::unique_ptr<Shape>> &shapes() {
    static std::map<std::string, std::unique_ptr<Shape>> all;
    return all;
}

int checked_area(const std::string &name) {
    auto found = shapes().find(name);
    if (found == shapes().end())
        throw std::out_of_range("no " + name);
    return found->second->area();
}
