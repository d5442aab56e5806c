#include "model/kube/watch/listreader.h"

namespace leaseline::kube {

namespace {

const char* const checkTheServer = "Check that the kubeconfig's server is an API server, and not a sign-in page.";

Failure malformed(const QString& detail)
{
    return {Fault::Malformed, detail, checkTheServer};
}

} // namespace

std::optional<Failure> ListReader::feed(QByteArrayView bytes)
{
    auto failure = m_splitter.feed(bytes, [this](QByteArrayView text) -> std::optional<Failure> {
        const auto item = m_parser.parse(text);
        if (!item)
            return malformed(item.error().message);
        m_onItem(*item);
        return std::nullopt;
    });
    if (failure)
        failure->nextStep = checkTheServer;
    return failure;
}

Result<ListReader::Page, Failure> ListReader::finish()
{
    const auto list = m_parser.parse(m_splitter.envelope());
    if (!list)
        return malformed(list.error().message);
    if (!(*list)["items"].exists() && !(*list)["kind"].view().ends_with("List"))
        return malformed("the answer is not a list");
    const auto metadata = (*list)["metadata"];
    return Page{metadata["resourceVersion"].text(), QByteArrayView(metadata["continue"].view()).toByteArray()};
}

} // namespace leaseline::kube
