#include "shapes.h"

#include <iostream>

int main() {
    for (std::string name; std::cin >> name;) {
        try {
            std::cout << checked_area(name) << ' ';
        } catch (const std::exception &problem) {
            std::cout << problem.what() << std::endl;
        }
    }
}
