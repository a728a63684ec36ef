<?php

declare(strict_types=1);

namespace Sekali\Tests;

use PHPUnit\Framework\TestCase;
use Sekali\BatchIncomplete;
use Sekali\Client;
use Sekali\Http\NoAnswer;
use Sekali\Http\Request;
use Sekali\Http\Response;
use Sekali\Http\Transport;
use Sekali\OutcomeUnknown;
use Sekali\Refusal;
use Sekali\Refusals\DuplicateSubmission;
use Sekali\Refusals\RateLimited;
use Sekali\Unavailable;

/** The test is the transport. It gives its answers in turn, and loses the rest. */
final class RetriesTest extends TestCase implements Transport
{
    use Catches;

    /** @var list<Response|null> */
    private array $answers = [];

    /** @var list<float> */
    private array $waits = [];

    private int $attempts = 0;

    public function send(Request $request): Response
    {
        return $this->answers[$this->attempts++] ?? throw new NoAnswer('lost');
    }

    public function testWaitsGrowUntilTheOutcomeIsUnknown(): void
    {
        $error = $this->caught(OutcomeUnknown::class, fn () => $this->client()->charge([], 'k'));

        $this->assertSame(['k', 5, 4], [$error->idempotencyKey, $this->attempts, count($this->waits)]);
        foreach ([0.25, 0.5, 1, 2] as $index => $longest) {
            $this->assertEqualsWithDelta($longest * 0.75, $this->waits[$index], $longest * 0.251);
        }
    }

    public function testRetryAfterIsSecondsOrADateAndALongOneEndsTheAttempts(): void
    {
        $waits = ['7', gmdate('D, d M Y H:i:s \G\M\T', 0), '31'];
        $client = $this->client(...array_map(fn (string $wait) => self::problem(503, 'overloaded', $wait), $waits));

        $this->caught(OutcomeUnknown::class, fn () => $client->charge([], 'k'));
        $this->assertSame([7.0, 0.0], $this->waits);
    }

    public function testARefusalIsNotRepeatedEvenWithRetryAfter(): void
    {
        $client = $this->client(self::problem(409, 'duplicate_submission', '1'));

        $this->caught(DuplicateSubmission::class, fn () => $client->checkout([], 'k'));
        $this->assertSame(1, $this->attempts);
    }

    public function testAWriteWithoutAKeyIsRepeatedOnlyWhenNothingWasDone(): void
    {
        $client = $this->client(self::problem(429, 'rate_limited'), null);

        $this->assertNull($this->caught(OutcomeUnknown::class, fn () => $client->createKey([]))->idempotencyKey);
        $this->assertSame(2, $this->attempts);
    }

    public function testARateLimitAloneIsARefusal(): void
    {
        $client = $this->client(...array_fill(0, 5, self::problem(429, 'rate_limited')));

        $this->caught(RateLimited::class, fn () => $client->charge([], 'k'));
    }

    public function testAfterALostAnswerOnlyTheKeysOwnVerdictCounts(): void
    {
        $others = [self::problem(401, 'unauthorized'), self::problem(403, 'forbidden'), Response::ofText(404, 'nginx')];
        foreach ([...$others, self::problem(429, 'rate_limited', '60')] as $answer) {
            $this->caught(OutcomeUnknown::class, fn () => $this->client(null, $answer)->charge([], 'k'));
        }
        $client = $this->client(null, self::problem(409, 'a_newer_code'));
        $this->assertSame('a_newer_code', $this->caught(Refusal::class, fn () => $client->charge([], 'k'))->errorCode);
    }

    public function testAfterALostAnswerARefusalThatIsNotRememberedIsNoVerdict(): void
    {
        $codes = ['batch_failed' => 409, 'transaction_not_found' => 404, 'hold_not_found' => 404];
        foreach ($codes + ['invalid_request' => 400, 'body_too_large' => 413] as $code => $status) {
            $refusal = self::problem($status, $code);
            $error = $this->caught(OutcomeUnknown::class, fn () => $this->client(null, $refusal)->refund([], 'k'));
            $this->assertSame($code, $error->getPrevious()->errorCode);
            $this->caught(Refusal::class, fn () => $this->client($refusal)->refund([], 'k'));
        }
    }

    public function testNorIsItOneAmongTheResultsOfABatch(): void
    {
        $results = fn (string $code) => Response::ofText(200, json_encode([
            'results' => [['status_code' => 404, 'body' => self::problem(404, $code)->problem()]],
        ]));

        $this->caught(OutcomeUnknown::class, fn () => $this->client(null, $results('hold_not_found'))->batch([], 'k'));
        $this->caught(BatchIncomplete::class, fn () => $this->client($results('hold_not_found'))->batch([], 'k'));
        $remembered = $results('wallet_not_found');
        $this->caught(BatchIncomplete::class, fn () => $this->client(null, $remembered)->batch([], 'k'));
    }

    public function testJsonThatIsNotSekalisIsBelievedOnNoKindOfRoute(): void
    {
        $answer = Response::ofText(200, '{"status": "maintenance"}', ['content-type' => 'application/json']);

        $this->caught(OutcomeUnknown::class, fn () => $this->client($answer)->charge([], 'k'));
        $this->assertSame(5, $this->attempts);
        $this->caught(OutcomeUnknown::class, fn () => $this->client($answer)->batch([], 'k'));
        $this->caught(OutcomeUnknown::class, fn () => $this->client($answer)->cancel('k'));
        $this->caught(OutcomeUnknown::class, fn () => $this->client($answer)->deleteWebhook('w'));
        $this->caught(Unavailable::class, fn () => $this->client($answer)->getWallet('ayu'));
        $this->caught(Unavailable::class, fn () => $this->client($answer)->listWallets()->page());
        $this->caught(Unavailable::class, fn () => $this->client($answer)->exportTransactions());
    }

    public function testWhatIsNotSekalisAnswerIsNeverASuccess(): void
    {
        $this->caught(OutcomeUnknown::class, fn () => $this->client(Response::ofText(200, '<p>'))->charge([], 'k'));
        $this->caught(Unavailable::class, fn () => $this->client(Response::ofText(301, ''))->charge([], 'k'));
        $this->caught(Unavailable::class, fn () => $this->client()->getWallet('ayu'));
    }

    public function testASumPastTheLargestIntStaysExact(): void
    {
        $client = $this->client(Response::ofText(200, '{"data": [{"total": 18446744073709551617}]}'));

        $this->assertSame([['total' => '18446744073709551617']], [...$client->getTrialBalance()]);
    }

    private function client(?Response ...$answers): Client
    {
        [$this->answers, $this->attempts] = [$answers, 0];
        $client = new Client('http://127.0.0.1', 'secret', sleep: fn (float $seconds) => $this->waits[] = $seconds);

        return $client->withTransport(fn () => $this);
    }

    private static function problem(int $status, string $code, string $retryAfter = ''): Response
    {
        $headers = ['content-type' => 'application/problem+json', 'retry-after' => $retryAfter];

        return Response::ofText($status, json_encode(compact('status', 'code') + ['detail' => $code]), $headers);
    }
}
