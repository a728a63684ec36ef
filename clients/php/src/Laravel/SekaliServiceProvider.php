<?php

declare(strict_types=1);

namespace Sekali\Laravel;

use Illuminate\Contracts\Container\Container;
use Illuminate\Support\Facades\Route;
use Illuminate\Support\ServiceProvider;
use LogicException;
use Sekali\Client;

final class SekaliServiceProvider extends ServiceProvider
{
    private const CONFIG = __DIR__ . '/../../config/sekali.php';

    public function register(): void
    {
        $this->mergeConfigFrom(self::CONFIG, 'sekali');
        $this->app->singleton(TransactionGuard::class);
        $this->app->singleton(Client::class, function (Container $app): Client {
            $config = $app->make('config')->get('sekali');
            $client = new Client(
                $config['url'],
                $config['secret'] ?: throw new LogicException('Set SEKALI_API_KEY to a key with the write scope.'),
                (float) $config['timeout'],
                (int) $config['max_attempts'],
            );

            return $client->withTransport(fn ($transport) => new GuardedTransport($transport));
        });
    }

    public function boot(): void
    {
        $this->loadTranslationsFrom(__DIR__ . '/../../lang', 'sekali');
        $this->publishes([self::CONFIG => config_path('sekali.php')], 'sekali-config');

        // Outside the `web` group: the signature takes the place of a session and a CSRF token.
        if (config('sekali.webhook_secret') && !$this->app->routesAreCached()) {
            Route::post(config('sekali.webhook_path'), WebhookController::class)->name('sekali.webhook');
        }
    }
}
