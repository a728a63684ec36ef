<?php

// Usage: php client.php URL SECRET PATH KEY JSON

use App\Services\Sekali;
use Illuminate\Container\Container;
use Illuminate\Http\Client\RequestException;
use Illuminate\Support\Facades\Facade;

require 'Illuminate/autoload.php';
require 'GuzzleHttp/autoload.php';
require __DIR__.'/../../examples/laravel/Sekali.php';

Facade::setFacadeApplication(new Container());
[, $url, $secret, $path, $key, $body] = $argv;
try {
    echo json_encode((new Sekali($url, $secret))->post($path, $key, json_decode($body, true)));
} catch (RequestException $error) {
    echo $error->response->body();
}
