<?php

declare(strict_types=1);

namespace Sekali\Tests\Laravel;

use Illuminate\Config\Repository;
use Illuminate\Contracts\Debug\ExceptionHandler;
use Illuminate\Foundation\Application;
use Illuminate\Foundation\Exceptions\Handler;
use Illuminate\Foundation\Http\Kernel;
use Illuminate\Http\Request;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Facade;
use Monolog\Handler\TestHandler;
use Monolog\Logger;
use PHPUnit\Framework\TestCase;
use Sekali\Laravel\Sekali;
use Sekali\Tests\Catches;
use Sekali\Tools\Server;
use Symfony\Component\HttpFoundation\Response;

/** A small Laravel app, with the providers that the package's composer.json names. */
abstract class AppTestCase extends TestCase
{
    use Catches;

    protected const WEBHOOK_KEYS = ['the old endpoint', 'the new endpoint'];

    private const PROVIDERS = [
        \Illuminate\Database\DatabaseServiceProvider::class,
        \Illuminate\Filesystem\FilesystemServiceProvider::class,
        \Illuminate\Session\SessionServiceProvider::class,
        \Illuminate\Translation\TranslationServiceProvider::class,
        \Illuminate\Validation\ValidationServiceProvider::class,
        \Illuminate\View\ViewServiceProvider::class,
    ];

    protected Application $app;

    protected TestHandler $log;

    private ?Server $server = null;

    /** @return array<string, array{string}> */
    public static function backends(): array
    {
        return ['the server' => ['server'], 'the fake' => ['fake']];
    }

    protected function setUp(): void
    {
        $secrets = array_map(fn (string $key): string => 'whsec_' . base64_encode($key), self::WEBHOOK_KEYS);
        $this->app = new Application(__DIR__);
        $this->app->instance('env', 'testing');
        $this->app->instance('request', Request::create('/'));
        $this->app->instance('config', new Repository([
            'app' => ['locale' => 'en', 'fallback_locale' => 'en'],
            'database' => [
                'default' => 'app',
                'connections' => ['app' => ['driver' => 'sqlite', 'database' => ':memory:']],
            ],
            'session' => ['driver' => 'array', 'cookie' => 'session', 'lifetime' => 1],
            'view' => ['paths' => [], 'compiled' => sys_get_temp_dir()],
            'sekali' => ['webhook_secret' => implode(', ', $secrets)],
        ]));
        $this->log = new TestHandler();
        $this->app->instance('log', new Logger('app', [$this->log]));
        $this->app->singleton(ExceptionHandler::class, Handler::class);
        Facade::clearResolvedInstances();
        Facade::setFacadeApplication($this->app);
        $package = json_decode(file_get_contents(__DIR__ . '/../../composer.json'), true);
        array_map($this->app->register(...), [...self::PROVIDERS, ...$package['extra']['laravel']['providers']]);
        $this->app->bootstrapWith([]);
        $this->app->boot();

        DB::unprepared('
            CREATE TABLE users (id INTEGER PRIMARY KEY AUTOINCREMENT, created_at, updated_at);
            CREATE TABLE invoices (
                id INTEGER PRIMARY KEY AUTOINCREMENT, user_id, amount, payment_key, paid_at, created_at, updated_at
            );
        ');
    }

    protected function tearDown(): void
    {
        $this->server = null;
    }

    protected function connect(string $backend): void
    {
        if ($backend === 'fake') {
            Sekali::fake();
        } else {
            $this->server = new Server();
            config(['sekali.url' => $this->server->url, 'sekali.secret' => Server::ADMIN_KEY]);
        }
    }

    protected function userWith(int $balance): User
    {
        $user = User::create();
        $user->deposit($balance, idempotencyKey: "opening-$user->id");

        return $user;
    }

    /** @param array<string, string> $headers */
    protected function post(string $path, array $headers, string $body = ''): Response
    {
        $request = Request::create($path, 'POST', content: $body);
        $request->headers->add($headers);
        $request->setLaravelSession($this->app['session.store']);

        return $this->app->make(Kernel::class)->handle($request);
    }
}
