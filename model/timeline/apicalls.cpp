#include "model/timeline/apicalls.h"

#include "model/catalog/labelbudget.h"

namespace leaseline {

const catalog::Objective* ApiCall::objective() const
{
    // These are answered without being stored.
    const bool isVirtual =
        group == u"authentication.k8s.io" || group == u"authorization.k8s.io" || resource == u"componentstatuses";
    if (isVirtual || !catalog::isBuiltInGroup(group.toStdString()))
        return nullptr;
    // Only the oldest releases have a verb for deleting a collection. The others say it with the scope.
    const bool isOnMany = (verb == u"LIST" || verb.startsWith(u"DELETE")) && scope != u"resource" && !mayBeOnMany();
    return isOnMany ? &catalog::listObjective : &catalog::singleObjectObjective;
}

std::vector<Duration> ApiCalls::ownCallsIn(const ApiCall& kind, Span span) const
{
    // The server counts a call a moment after its last byte has left, and reads its counters a while after we asked.
    constexpr Duration countedLate = 20ms;
    constexpr Duration readLate = 1s;
    std::vector<Duration> lengths;
    if (!kind.subresource.isEmpty() || (kind.verb != u"GET" && kind.verb != u"LIST"))
        return lengths;
    for (auto each = std::ranges::lower_bound(own, span.from - countedLate, {}, &Own::ended);
         each != own.end() && each->ended <= span.to + readLate; ++each) {
        const auto& call = each->call;
        const QStringView scope = call.verb == u"GET" && !(kind.hasOldScope && call.hasNamespace) ? u"resource"
                                  : call.hasNamespace                                             ? u"namespace"
                                                                                                  : u"cluster";
        if (call.resource == kind.resource && call.verb == kind.verb && call.group == kind.group && scope == kind.scope)
            lengths.push_back(each->ended - call.sent);
    }
    return lengths;
}

} // namespace leaseline
