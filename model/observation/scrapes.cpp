#include "model/observation/scrapes.h"

#include <array>
#include <functional>

namespace leaseline {

const ScrapeRoute* routeToHost(std::span<const ScrapeRoute> routes, const QString& host)
{
    const auto same = [](const QString& one, const QString& other) {
        return one.compare(other, Qt::CaseInsensitive) == 0;
    };
    const std::array<std::function<bool(const ScrapeRoute&)>, 4> tests{
        [&](const auto& route) { return route.name == host; },
        [&](const auto& route) { return same(route.name, host); },
        [&](const auto& route) { return route.aliases.contains(host, Qt::CaseInsensitive); },
        [&](const auto& route) {
            return same(route.name.section('.', 0, 0), host) || same(route.name, host.section('.', 0, 0));
        },
    };
    for (const auto& test : tests) {
        const auto matches = [&](const ScrapeRoute& route) { return route.isHost && test(route); };
        if (const auto count = std::ranges::count_if(routes, matches); count > 0)
            return count == 1 ? &*std::ranges::find_if(routes, matches) : nullptr;
    }
    return nullptr;
}

} // namespace leaseline
