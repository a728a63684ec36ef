<?php

declare(strict_types=1);

namespace Sekali\Tests;

use DateTimeImmutable;
use InvalidArgumentException;
use PHPUnit\Framework\TestCase;
use Sekali\Client;
use Sekali\Refusals\BatchFailed;
use Sekali\Refusals\VersionMismatch;
use Sekali\Refusals\WebhookNotFound;
use Sekali\Tools\Server;

final class ClientTest extends TestCase
{
    use Catches;

    private ?Server $server;

    private Client $sekali;

    protected function setUp(): void
    {
        $this->server = new Server();
        $this->sekali = new Client("{$this->server->url}/", Server::ADMIN_KEY);
    }

    protected function tearDown(): void
    {
        $this->server = null;
    }

    public function testKeysIdsAndActorsArriveAsTheyWereGiven(): void
    {
        foreach (['"quoted"', ' spaced ', 'a/b?c#d%20é\\', '0'] as $key) {
            $this->sekali->withActor('Dewi Ayú')->topup(['user_id' => 'a/b?c %s', 'amount' => '5'], $key);
            $this->assertSame($key, $this->sekali->lookUp($key)['idempotency_key']);
        }

        $this->assertSame(20, $this->sekali->getWallet('a/b?c %s')['balance']);
        $theirs = $this->sekali->listTransactions(['actor' => 'Dewi Ayú', 'limit' => 3]);
        $this->assertCount(4, iterator_to_array($theirs));
    }

    public function testWhatWouldChangeItsMeaningOnTheWayIsNotSent(): void
    {
        $calls = [
            fn () => $this->sekali->topup(['user_id' => 'ayu', 'amount' => 10.0], 'k'),
            fn () => $this->sekali->charge(['payees' => collect([['user_id' => 'ayu', 'amount' => 0.5]])], 'k'),
            fn () => $this->sekali->topup(['user_id' => "\xff", 'amount' => 1], 'k'),
            fn () => $this->sekali->refund(['transaction_id' => 'key:a', 'amount' => null], 'k'),
            fn () => $this->sekali->refund(['transaction_id' => 'key:a', 'items' => null], 'k'),
            fn () => $this->sekali->captureHold('key:a', ['amount' => null], 'k'),
            fn () => $this->sekali->batch(['operations' => [(object) ['type' => 'refund', 'amount' => null]]], 'k'),
            fn () => $this->sekali->getWallet(''),
            fn () => $this->sekali->getWallet('..'),
            fn () => $this->sekali->withActor("a\r\nPrefer: respond-async")->whoami(),
            fn () => $this->sekali->openWallet('ayu', ifMatch: ''),
            fn () => new Client('127.0.0.1:8080', 'secret'),
        ];
        foreach ($calls as $call) {
            $this->caught(InvalidArgumentException::class, $call);
        }
        $this->assertSame([], [...$this->sekali->listWallets()]);
        $this->assertStringNotContainsString(Server::ADMIN_KEY, print_r($this->sekali, true));
    }

    public function testTimesEmptyArraysAndMetadataAreSentAsTheServerReadsThem(): void
    {
        $later = new DateTimeImmutable('2099-01-01T07:00:00+07:00');
        $params = ['user_id' => 7, 'amount' => 500, 'metadata' => ['kg' => 1.5], 'expires_at' => $later];
        $this->assertSame('2099-01-01T00:00:00.000Z', $this->sekali->topup($params, 'topup')['expires_at']);
        $this->sekali->placeHold(['user_id' => 7, 'amount' => 200, 'metadata' => []], 'hold');

        $this->assertSame(300, $this->sekali->captureHold('key:hold', [], 'capture')['new_balance']);
        $this->assertCount(2, [...$this->sekali->listTransactions(['to' => $later, 'type' => null])]);
        $this->assertSame(['kg' => 1.5], $this->sekali->getTransaction('key:topup')['metadata']);
    }

    public function testHeadersAndAnswersThatAreNotJson(): void
    {
        $product = $this->sekali->createProduct(['id' => 'a', 'name' => 'A', 'price' => 1, 'stock' => 1], 'p');
        $version = $product['version'];
        $this->sekali->editProduct('a', ['price' => 2], 'edit-1', ifMatch: $version);
        $this->caught(VersionMismatch::class, fn () => $this->sekali->editProduct('a', [], 'edit-2', $version));

        $file = "user_id,amount,reference,colour,size\nayu,5,r-1,red,L\n";
        $options = ['open_wallets' => true, 'ignore_column' => ['colour', 'size']];
        $plan = $this->sekali->planImport($file, $options);
        $this->sekali->applyImport($file, $options + ['plan_id' => $plan['plan_id']]);
        $this->assertStringContainsString('r-1', stream_get_contents($this->sekali->exportTransactions()));
        $this->assertSame('queued', $this->sekali->purchase('a', ['user_id' => 'ayu'], 'q', 'respond-async')['status']);
        $this->assertStringContainsString('sekali_operations_total', $this->sekali->getMetrics());

        $id = $this->sekali->createWebhook(['url' => $this->server->url, 'events' => ['job.parked']])['webhook_id'];
        $this->sekali->deleteWebhook($id);
        $this->caught(WebhookNotFound::class, fn () => $this->sekali->getWebhook($id));
    }

    public function testABatchReturnsOnlyIfAllOfItSucceeded(): void
    {
        $topup = ['type' => 'topup', 'idempotency_key' => 'in', 'user_id' => 'ayu', 'amount' => 5];
        $charge = ['type' => 'charge', 'idempotency_key' => 'out', 'user_id' => 'ayu', 'amount' => 6];
        $atomic = ['atomic' => true, 'operations' => [$topup, $charge]];

        $refusal = $this->caught(BatchFailed::class, fn () => $this->sekali->batch($atomic, 'both'));
        $this->assertSame(1, $refusal->problem['index']);
        $this->assertSame(0, $this->sekali->batch(['operations' => [$topup]], 'one')['failed']);
    }

    public function testTheFollowerResumesFromACursorAndWaitsForNewEvents(): void
    {
        $topup = fn (string $key) => $this->sekali->topup(['user_id' => 'ayu', 'amount' => 1], $key);
        $keys = fn (array $events) => array_column(array_column($events, 'data'), 'idempotency_key');
        array_map($topup, ['a', 'b']);
        $cursor = $this->sekali->followEvents(['limit' => 1])->current()['next_cursor'];

        $waiting = new Client($this->server->url, Server::ADMIN_KEY, sleep: fn () => $topup('c'));
        $pages = $waiting->followEvents(['cursor' => $cursor]);
        $this->assertSame(['b'], $keys($pages->current()['data']));
        $pages->next();
        $this->assertSame(['c'], $keys($pages->current()['data']));
        $this->assertSame(['a', 'b', 'c'], $keys([...$this->sekali->listEvents(['order' => 'asc', 'limit' => 2])]));
    }
}
