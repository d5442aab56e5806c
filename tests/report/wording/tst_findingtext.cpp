#include "model/report/wording/findingtext.h"
#include "tests/support/suite.h"

using namespace leaseline;

/// The sentences that depend on which parts of the evidence are there.
class FindingTextTest : public QObject {
    Q_OBJECT

    static report::FindingText textFor(const Evidence& seen) { return report::textWhenSeen({.evidence = seen}); }

private slots:
    void readinessNamesTheChecksOrElseTheResponse()
    {
        const auto etcd = textFor(evidence::ApiNotReady{{"etcd", "ping"}, true, "500"});
        QCOMPARE(etcd.message, "/readyz fails these checks: etcd, ping.");
        QCOMPARE(etcd.nextStep, "Check etcd's health and its disks.");
        const auto plain = textFor(evidence::ApiNotReady{.response = "500"});
        QCOMPARE(plain.message, "/readyz answers 500.");
        VERIFY_CONTAINS(plain.nextStep, "See the API server's log.");
    }

    void throttlingGivesOurRequestsAndTheServersCount()
    {
        QCOMPARE(textFor(evidence::ApiThrottling{{Target::only(Source::Pods)}, {{20, 10s}}}).message,
                 "The API server rejects our requests with 429: Pod watch. By its own count, it rejected 20 requests "
                 "with 429 in 10 s.");
    }

    void driftGivesBothCounts()
    {
        QCOMPARE(textFor(evidence::CacheDrift{"b", {{3, 4}}, {{7, 12s, "a"}}}).message,
                 "b counts 3 nodes, and the API server has 4; it has counted 7 bound pods for 12 s, while a's count "
                 "has moved. Its informers don't feed its cache.");
    }

    void aSkewedTakeoverNamesTheNewHolderFirst()
    {
        const auto text = textFor(evidence::TakeoverBeforeRenewal{"a", "kube-system/kube-scheduler", "a", "b"});
        QCOMPARE(text.title, "a's clock is off");
        QCOMPARE(text.message, "By their own clocks, b took the scheduler lease before a last renewed it.");
    }

    void missingRequestsAreNamed()
    {
        using Resource = evidence::HpaWithoutRequests::Resource;
        const auto text = textFor(evidence::HpaWithoutRequests{{"shop/web"}, {Resource::Memory, Resource::Cpu}});
        QCOMPARE(text.title, "1 autoscaler can't get metrics");
        QCOMPARE(text.message, "shop/web can't scale, because a pod has no memory or CPU request.");
    }

    void oneNodesTraitsSetItApart()
    {
        QCOMPARE(textFor(evidence::NodeUsageMissing{{"cp-1"}, {"linux", "v1.30.1", true}}).message,
                 "metrics-server leaves out cp-1. Unlike others, it has Linux, kubelet v1.30.1 and the control-plane "
                 "role.");
    }

    void aRestartWithoutDowntimeWasSeenInTheLease()
    {
        QCOMPARE(textFor(evidence::SchedulerRestarted{"a", 15s}).message,
                 "a came back as a new process, after 15 s without an answer.");
        QCOMPARE(textFor(evidence::SchedulerRestarted{"a"}).message,
                 "a came back as a new process, and took the Lease under a new identity.");
    }
};

LEASELINE_SUITE(FindingTextTest)
#include "tst_findingtext.moc"
