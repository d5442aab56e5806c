#include "model/collect/store/client/store.h"

#include "model/collect/store/client/advice.h"

namespace leaseline::prometheus {

namespace {

/// Without `dedup=false`, Thanos merges its replicas series by series, so that no scrape is whole. Without `nocache=1`,
/// VictoriaMetrics answers as of 30 s ago. Most stores ignore both, and Google's refuses them.
const char* const extraParameters = "&dedup=false&nocache=1";

QString secondsOf(WallTime time)
{
    return QString::number(toSeconds(time.time_since_epoch()), 'f', 3);
}

/// Google's store answers 400, and Azure's 501.
bool mayRefuseNamePatterns(const kube::Failure& failure)
{
    return failure.status == 400 || failure.status == 501 || failure.serverMessage.contains(u"__name__");
}

} // namespace

QString rangeOf(const QString& matchers, Duration length)
{
    return '{' + matchers + "}[" + QString::number(std::max<qint64>(1, toTimeout(length).count())) + "ms]";
}

Store::Store(Address address, RunClock& clock, kube::Credentials* cluster, Duration timeLimit)
    : m_address(std::move(address))
    , m_timeLimit(timeLimit)
    , m_own(m_address.access(), clock)
    , m_channel(m_address.isService() ? *cluster : m_own,
                m_address.endpoint(m_address.isService() ? cluster->api() : kube::Endpoint()))
{
}

void Store::query(const QString& expression, std::optional<WallTime> time, Answered answered, Duration extraTime)
{
    QString target = "/api/v1/query?query=" + QUrl::toPercentEncoding(expression);
    if (time)
        target += "&time=" + secondsOf(*time);
    if (m_takesExtraParameters) {
        send(*m_takesExtraParameters ? target + extraParameters : target, extraTime, std::move(answered));
        return;
    }
    send(target + extraParameters, extraTime,
         [this, target, extraTime, answered = std::move(answered)](const auto& answer) {
             if (answer)
                 m_takesExtraParameters = true;
             if (answer || answer.error().status != 400) {
                 answered(answer);
                 return;
             }
             send(target, extraTime, [this, answered](const auto& plainAnswer) {
                 if (plainAnswer)
                     m_takesExtraParameters = false;
                 answered(plainAnswer);
             });
         });
}

void Store::select(const Selection& selection, WallTime time, Answered answered)
{
    if (m_takesNamePatterns == false) {
        selectByExactNames(selection, time, std::make_shared<Answer>(), std::move(answered));
        return;
    }
    const auto range = rangeOf("__name__=~" + quoted(selection.names.join('|')) + selection.matchers, selection.length);
    auto take = [this, selection, time, answered = std::move(answered)](const auto& answer) {
        if (answer)
            m_takesNamePatterns = true;
        if (m_takesNamePatterns || !mayRefuseNamePatterns(answer.error()))
            answered(answer);
        else
            selectByExactNames(selection, time, std::make_shared<Answer>(), answered);
    };
    query(range, time, std::move(take), selection.extraTime);
}

void Store::selectByExactNames(Selection rest, WallTime time, std::shared_ptr<Answer> gathered, Answered answered)
{
    const auto range = rangeOf("__name__=" + quoted(rest.names.takeFirst()) + rest.matchers, rest.length);
    const Duration extraTime = rest.extraTime;
    auto take = [this, rest = std::move(rest), time, gathered = std::move(gathered),
                 answered = std::move(answered)](const auto& answer) {
        if (!answer) {
            answered(answer);
            return;
        }
        m_takesNamePatterns = false;
        std::ranges::copy(answer->series, std::back_inserter(gathered->series));
        if (gathered->partial.isEmpty())
            gathered->partial = answer->partial;
        if (rest.names.isEmpty())
            answered(std::move(*gathered));
        else
            selectByExactNames(rest, time, gathered, answered);
    };
    query(range, time, std::move(take), extraTime);
}

void Store::names(const QString& matchers, WallTime from, WallTime to, std::function<void(QStringList)> answered)
{
    lookUp("/api/v1/label/__name__/values?match%5B%5D=" + QUrl::toPercentEncoding('{' + matchers + '}')
               + "&start=" + secondsOf(from) + "&end=" + secondsOf(to),
           [answered = std::move(answered)](const kube::Json& data) {
               QStringList all;
               std::ranges::transform(data.items(), std::back_inserter(all), &kube::Json::text);
               answered(all);
           });
}

void Store::typeOf(const QString& name, std::function<void(QString)> answered)
{
    lookUp("/api/v1/metadata?metric=" + QUrl::toPercentEncoding(name),
           [name, answered = std::move(answered)](const kube::Json& data) {
               answered(data[name.toStdString()].at(0)["type"].text());
           });
}

void Store::lookUp(const QString& target, std::function<void(const kube::Json&)> answered)
{
    m_channel.fetch({target, m_timeLimit}, [this, answered = std::move(answered)](const auto& response) {
        const auto json = m_parser.parse(response ? response->body : QByteArray());
        answered(json ? (*json)["data"] : kube::Json());
    });
}

void Store::send(const QString& target, Duration extraTime, Answered answered)
{
    m_channel.fetch({target, m_timeLimit + extraTime}, [this, answered = std::move(answered)](const auto& response) {
        if (!response) {
            answered(withStoreAdvice(response.error(), m_address));
            return;
        }
        auto answer = parseAnswer(m_parser, response->body);
        if (!answer) {
            answered(kube::Failure{kube::Fault::Malformed, answer.error().message,
                                   "Check that " + m_address.shown() + " is the store's API, with its path prefix."});
            return;
        }
        answered(std::move(*answer));
    });
}

} // namespace leaseline::prometheus
