<?php

// The bootstrap/app.php of a Laravel app whose whole configuration is in settings.json.

use Illuminate\Config\Repository;
use Illuminate\Contracts\Console\Kernel as KernelContract;
use Illuminate\Foundation\Application;
use Illuminate\Foundation\Bootstrap\RegisterFacades;
use Illuminate\Foundation\Console\Kernel;

class SmallKernel extends Kernel
{
    protected $bootstrappers = [RegisterFacades::class];
}

$app = new Application(getcwd());
$app->instance('config', new Repository(json_decode(file_get_contents('settings.json'), true)));
$app->register(Illuminate\Filesystem\FilesystemServiceProvider::class);
$app->register(Illuminate\Cache\CacheServiceProvider::class);
$app->register(Illuminate\Redis\RedisServiceProvider::class);
$app->singleton(KernelContract::class, SmallKernel::class);

return $app;
