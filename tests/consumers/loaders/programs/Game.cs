// Answers the tests' commands.
using System.Linq;
using L = Levelsmith;
using System.Numerics;
using static Levelsmith.EnumNames;

static class Game
{
    static object Plain(object value) => value switch
    {
        null or string or bool or int or long or float => value,
        System.Enum => typeof(L.EnumNames).GetMethod("Name", new[] { value.GetType() }).Invoke(null, new[] { value }),
        System.Collections.IEnumerable items => items.Cast<object>().Select(Plain).ToList(),
        System.ValueType => value.GetType().GetFields().Where(it => !it.IsStatic).Select(it => it.GetValue(value)).ToList(),
        _ => value.GetType().GetProperties().Select(it => Plain(it.GetValue(value))).ToList(),
    };

    static object[] Of(params object[] parts) => parts;

    static object Show(L.Entity it) => Of(
        Of(it.Id, it.Name, it.Parent, it.Position, it.Rotation, it.Scale, it.Tags, it.Components, it.Prefab, it.Local),
        it.Kind, it.GetType().GetProperty("Fields").GetValue(it), it.Matrix, it.ToWorld(new(1, 2, 3)));

    static object Show(L.Layer layer) => Of(
        Of(layer.Name, layer.Height, layer.TileSize, layer.Palette, layer.Visible),
        from i in Enumerable.Range(-20, 40)
        from j in Enumerable.Range(-20, 40)
        from axis in Enumerable.Range(-1, 3)
        let tile = axis < 0 ? layer.GetTile(i, j) : layer.GetEdge(i, j, axis)
        where tile != null
        select Of(i, j, axis, tile?.Type.Name, tile?.Turns, tile?.Piece, tile?.Variant));

    static object Use(L.Level level)
    {
        var full = (L.Entity<L.Chest>)level.Find("full");
        var (chest, odd) = (full.Fields, level.OfKind<L.Class>().Single().Fields);
        return Of(
            level.OfKind<L.Chest>().Count(), level.Resolve(chest.Guard).Name, level.Resolve(chest.Guards[1]) != null,
            chest.Metal == L.ChestMetal.Iron && chest.Metal.Name() == "iron", chest.Bag.Drops[0].Weight,
            full.Components.Health.Max, odd.HitPoints_3, odd._2nd,
            level.TileAt(level.Layers[0], new Vector3(-0.5f, 9, 2.5f))?.Type.Fields.Damage);
    }

    static void Main()
    {
        L.Level level = null;
        while (System.Console.ReadLine() is string line)
        {
            object answer = null;
            string path = line[5..];
            switch (line[..4])
            {
                case "load":
                    try { level = L.Level.Load(path); }
                    catch (L.LevelException error) { answer = error.Message; }
                    break;
                case "warn": answer = level.Warning; break;
                case "live": answer = level.ApplyLive(path); break;
                case "tell": level.ReportPlayer(path, new(1.5f, 2, -3), new(0, 1, 0, 0)); break;
                case "show":
                    answer = Of(Of(level.Id, level.Name, level.Space), level.Settings, level.Entities.Values.Select(Show), level.Layers.Select(Show));
                    break;
                default: answer = Use(level); break;
            }
            System.Console.WriteLine(System.Text.Json.JsonSerializer.Serialize(Plain(answer)));
        }
    }
}
