#include "model/collect/common/owncall.h"

#include <QRegularExpression>

namespace leaseline::collect {

std::optional<OwnCallEnded> ownCallOf(const QString& target, Instant sent)
{
    static const QRegularExpression form(
        R"(^/(?:api|apis/([^/]+))/v[^/]+(/namespaces/[^/]+)?/([^/?]+)(/[^/?]+)?(?:\?(.*))?$)");
    const auto parts = form.match(target);
    const auto query = parts.captured(5);
    if (!parts.hasMatch() || query.contains(u"watch=true"))
        return std::nullopt;

    return OwnCallEnded{.sent = sent,
                        .verb = parts.hasCaptured(4) ? "GET" : "LIST",
                        .group = parts.captured(1),
                        .resource = parts.captured(3),

                        .hasNamespace = parts.hasCaptured(2)};
}

} // namespace leaseline::collect
