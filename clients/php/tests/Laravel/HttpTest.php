<?php

declare(strict_types=1);

namespace Sekali\Tests\Laravel;

use Illuminate\Support\Facades\Event;
use Illuminate\Support\Facades\Route;
use Illuminate\Validation\ValidationException;
use InvalidArgumentException;
use RuntimeException;
use Sekali\Laravel\FormError;
use Sekali\Laravel\Sekali;
use Sekali\Laravel\WebhookReceived;
use Sekali\Refusals\IdempotencyKeyReused;
use Sekali\Webhook;

final class HttpTest extends AppTestCase
{
    private const EVENT = '{"event_id":"evt_1","type":"intent.paid","timestamp":"2030-01-31T17:00:00Z","data":{"a":5}}';

    public function testARefusalSendsAnInertiaFormBackWithItsError(): void
    {
        $this->connect('server');
        $ayu = $this->userWith(5);
        Route::post('/pay', fn () => FormError::on('transaction', fn () => $ayu->charge(6, idempotencyKey: 'k')));

        $response = $this->post('/pay', [
            'X-Inertia' => 'true',
            'X-Requested-With' => 'XMLHttpRequest',
            'Accept' => 'text/html, application/xhtml+xml',
            'Referer' => 'http://localhost/cart',
        ]);

        $this->assertTrue($response->isRedirect('http://localhost/cart'));
        $this->assertSame('The available balance is too low.', session('errors')->first('transaction'));
    }

    public function testAFormSaysWhenTheOutcomeIsUnknownAndHidesNoFaultOfTheApp(): void
    {
        $fake = Sekali::fake();
        $ayu = $this->userWith(5);
        $submit = fn (int $amount) => FormError::on('pay', fn () => $ayu->charge($amount, idempotencyKey: 'k'));
        $this->assertSame(4, $submit(1)['new_balance']);
        $this->caught(IdempotencyKeyReused::class, fn () => $submit(2));

        $fake->loseAnswers();
        foreach (['id' => 'Kami belum dapat memastikan', 'fr' => 'We could not confirm'] as $locale => $start) {
            $this->app->setLocale($locale);
            $this->app->setFallbackLocale($locale);
            $error = $this->caught(ValidationException::class, fn () => $submit(1));
            $this->assertStringStartsWith($start, $error->errors()['pay'][0]);
        }
        $this->assertTrue($this->log->hasErrorThatContains('The outcome of POST /charge is unknown'));
    }

    public function testAGenuineWebhookIsDispatchedByClassAndByType(): void
    {
        $heard = [];
        foreach ([WebhookReceived::class, 'sekali.intent.paid', 'sekali.intent.reversed'] as $name) {
            Event::listen($name, function (WebhookReceived $event) use (&$heard, $name): void {
                $heard[$name] = [$event->id, $event->data];
            });
        }
        foreach (self::WEBHOOK_KEYS as $key) {
            $this->assertSame(204, $this->deliver(self::signed($key, time())));
        }

        $event = ['evt_1', ['a' => 5]];
        $this->assertSame([WebhookReceived::class => $event, 'sekali.intent.paid' => $event], $heard);
    }

    public function testAnyOtherWebhookReachesNoListenerAndAFailedListenerAsksForARetry(): void
    {
        Event::listen(WebhookReceived::class, fn () => throw new RuntimeException('The listener ran.'));
        $key = self::WEBHOOK_KEYS[0];
        $genuine = self::signed($key, time());

        $forged = [
            self::signed('another key', time()),
            self::signed($key, time() - 400),
            self::signed($key, time() + 400),
            ['Webhook-Id' => 'evt_2'] + $genuine,
            ['Webhook-Signature' => 'v1'] + $genuine,
            [],
        ];
        $this->assertSame(array_fill(0, 6, 400), array_map($this->deliver(...), $forged));
        $this->assertSame(500, $this->deliver($genuine));
        $withNoSecret = fn () => Webhook::verify(self::EVENT, self::signed('', time()), '');
        $this->caught(InvalidArgumentException::class, $withNoSecret);
    }

    /** @param array<string, string> $headers */
    private function deliver(array $headers): int
    {
        $headers['Accept'] = 'application/json';

        return $this->post('/sekali/webhook', $headers, self::EVENT)->getStatusCode();
    }

    /** @return array<string, string> */
    private static function signed(string $key, int $time): array
    {
        $signature = base64_encode(hash_hmac('sha256', "evt_1.$time." . self::EVENT, $key, true));

        return ['Webhook-Id' => 'evt_1', 'Webhook-Timestamp' => "$time", 'Webhook-Signature' => "v2,x v1,$signature"];
    }
}
